"""What a host cannot express. Every such loss is reported here, and each kind of loss is said once."""

from collections import defaultdict
from enum import Enum

from construct_compiler.base.diagnostics import Diagnostic, in_words
from construct_compiler.source.host_tables.raw import HOSTS
from construct_compiler.source.host_tables.targets import Target, target


class Gap(Enum):
    FENCE = (
        "the acting specialist is not named to hooks, so gates hold there, but fences do not",
        "read-only specialists lose their edit tools; check the rest with `construct check --staged --as ID`",
    )
    READ_ONLY = (
        "a tool list cannot keep a specialist read-only, so these can write there",
        "give each a fence with `allow write none`",
    )
    TOOL_LIST = ("tool lists are not enforced, so these have more tools there", "a fence can say the same")
    TOOL_PATTERN = (
        "a pattern in a tool list, such as `Bash(git *)`, grants the whole tool",
        "limit commands with `allow run` in a fence",
    )
    TOOL_MISSING = (
        "some listed tools have no counterpart, and are left out",
        "name that host's own tools under `hosts` in the source",
    )
    LIMIT = (
        "limits written for another host do not apply",
        "say the same in a gate or a fence, or skip the host with `hosts: {HOST: false}`",
    )
    RESERVED_NAME = ("these would replace one of the host's own agents, and are left out", "rename them")
    MODEL = ("a model tier has no model, so these use the session's", "name one under `models` in the config")
    PRELOAD = (
        "skills are not preloaded, and load when the model asks for them",
        "say in the prompt when to load each",
    )
    LISTED_TWICE = (
        "other hosts' folders are read too, so some skills, commands or rules are listed twice",
        "turn off Cursor's loading of other tools' files, or remove `adopted-from` from an imported source",
    )
    NO_LOCAL_FILE = (
        "no git-ignored file can hold these rules of your user tier",
        "put them in that host's own user settings",
    )
    COMMAND_SYNTAX = (
        "numbered arguments, `@file` or inlined shell output in these commands are read differently",
        "use `$ARGUMENTS`, which is translated for every host",
    )
    MCP_KEY = ("these MCP keys are not understood, and are left out", "put them under the server's `hosts`")
    MCP_TRANSPORT = (
        "these MCP servers use a transport that cannot be spoken, and are left out",
        "give the host the server's streamable HTTP `url` under the server's `hosts`",
    )
    MCP_VARIABLE = (
        "these MCP values refer to a variable in a way that cannot be expanded",
        "give the host its own value under the server's `hosts`",
    )
    OUR_SERVER = (
        "`construct mcp` is not in .mcp.json, which would hide the servers in this file",
        "adopt them with `construct import`",
    )
    MCP_HIDDEN = (".mcp.json hides the servers in this file", "adopt them with `construct import`")
    PERMISSION = (
        "these permission rules cannot be expressed",
        "write them as gates, which hold on every host",
    )
    SANDBOX = (
        "the host's own sandbox cannot hold all of these rules against a script",
        "name folders and not patterns, or on Linux run scripts with `construct exec`",
    )
    SANDBOX_FENCE = (
        "the host's own sandbox cannot tell one specialist from another, so it holds no fence",
        "Construct's confinement does, for Claude Code and for runs on Linux",
    )
    NO_SANDBOX = (
        "`confine` does nothing, since a project can set no sandbox",
        "on Linux, run scripts with `construct exec`",
    )
    OWN_SANDBOX = (
        "your own choice of sandbox stands, so the policy's profile is not in use",
        'to use it, set `default_permissions = "construct"` in .codex/config.toml, with no `sandbox_mode`',
    )
    HOME_SANDBOX = (
        "the project's sandbox profile takes the place of the one in your home's config.toml",
        "to keep yours, start the host with `--sandbox MODE` or `-c default_permissions=NAME`",
    )
    ALLOW = (
        "`allow` permission rules are not carried over, so its own defaults apply",
        "allow those in that host's own settings",
    )


# These lose only a convenience, and are notes. The others lose a limit or break something, and are warnings.
_NOTES = frozenset({Gap.SANDBOX_FENCE, Gap.TOOL_MISSING, Gap.MODEL, Gap.PRELOAD, Gap.LISTED_TWICE, Gap.ALLOW})
# For these, the message names the hosts beside each setting, since they differ from one to the next.
_ITEMISED = frozenset({Gap.MCP_KEY, Gap.MCP_VARIABLE, Gap.PERMISSION, Gap.SANDBOX})


class Gaps:
    def __init__(self) -> None:
        # For each gap, its subjects, and the hosts on which each is affected.
        self._found: dict[Gap, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))

    def report(self, gap: Gap, host: Target, subject: str = "") -> None:
        self._found[gap][subject][host.title] = None

    def diagnostics(self) -> list[Diagnostic]:
        return [_diagnostic(gap, self._found[gap]) for gap in Gap if gap in self._found]


def _diagnostic(gap: Gap, found: dict[str, dict[str, None]]) -> Diagnostic:
    message, advice = gap.value
    titles = {title for affected in found.values() for title in affected}
    hosts = [target(host).title for host in HOSTS if target(host).title in titles]
    itemised = gap in _ITEMISED
    subjects = [
        f"`{subject}`" + (f" ({', '.join(affected)})" if itemised and len(affected) < len(hosts) else "")
        for subject, affected in found.items()
        if subject
    ]
    shown = 8 if itemised else 3
    if len(subjects) > shown + 1:
        subjects[shown:] = [f"{len(subjects) - shown} more"]
    text = f"on {in_words(hosts, 'and')}, {message}" + (f": {in_words(subjects, 'and')}" if subjects else "")
    return Diagnostic("host-gap", text, help=advice, severity="note" if gap in _NOTES else "warning")
