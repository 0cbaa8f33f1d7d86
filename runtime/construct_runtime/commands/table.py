"""The runtime's commands, which `construct` finds through the entry-point group `construct.commands`."""

_SECTIONS = {
    "Route work": {
        "route": "Show how a request would be sized and who would work on it",
        "intake": "Turn the files in inbox/ into owned, planned work",
    },
    "Run": {
        "orchestrate": "Take a request through specialists, checks and approval",
        "approvals": "Answer the runs that wait for a person",
        "worker": "Carry out queued runs",
        "workers": "List the workers",
        "serve": "Serve runs over HTTP, behind a bearer token",
    },
    "Embed": {
        "capability": "Describe the active specialists, workflows and models",
        "models": "Choose the model for a workflow or a tier",
        "execution": "Say whether a run would be orchestrated, and why",
        "workflow": "Plan one of the standard workflows",
        "graph": "`graph recommend` is `intake classify`",
        "mcp": "Serve routing, skills and policy checks to a host",
    },
}
COMMANDS = {
    name: (section, summary, f"construct_runtime.commands.{name}")
    for section, commands in _SECTIONS.items()
    for name, summary in commands.items()
}
