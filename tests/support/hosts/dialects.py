"""Spell steps as each host's own tool calls."""

import shlex
from pathlib import Path

from tests.support.hosts.steps import Call, Dispatch, Patch, Read, Say, Shell, Together, Write

# Stands for the id that Codex gave the subagent of an earlier call.
AGENT_OF = "agent-of:"


def _add_file(path, content):
    lines = "".join(f"+{line}\n" for line in content.splitlines())
    return f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"


DIALECTS = {
    "claude": {
        Shell: lambda command: ("Bash", {"command": command}),
        Read: lambda path: ("Read", {"file_path": path}),
        Write: lambda path, content: ("Write", {"file_path": path, "content": content}),
        Dispatch: lambda agent, prompt: (
            "Agent",
            {"subagent_type": agent, "description": "d", "prompt": prompt, "run_in_background": False},
        ),
    },
    "opencode": {
        Shell: lambda command: ("bash", {"command": command}),
        Read: lambda path: ("read", {"filePath": path}),
        Write: lambda path, content: ("write", {"filePath": path, "content": content}),
        Patch: lambda text: ("apply_patch", {"patchText": text}),
        Dispatch: lambda agent, prompt: (
            "task",
            {"subagent_type": agent, "description": "d", "prompt": prompt},
        ),
    },
    "codex": {
        Shell: lambda command: ("exec_command", {"cmd": command}),
        Read: lambda path: ("exec_command", {"cmd": f"cat {shlex.quote(path)}"}),
        Write: lambda path, content: ("apply_patch", _add_file(path, content)),
        Patch: lambda text: ("apply_patch", text),
        Dispatch: lambda agent, prompt: (
            "spawn_agent",
            {"agent_type": agent, "message": prompt},
            "multi_agent_v1",
        ),
    },
    "copilot": {
        Shell: lambda command: ("bash", {"command": command, "description": "d"}),
        Read: lambda path: ("view", {"path": path}),
        Write: lambda path, content: ("create", {"path": path, "file_text": content}),
        Patch: lambda text: ("apply_patch", text),
        Dispatch: lambda agent, prompt: (
            "task",
            {"agent_type": agent, "name": agent, "description": "d", "mode": "sync", "prompt": prompt},
        ),
    },
    "gemini": {
        Shell: lambda command: ("run_shell_command", {"command": command}),
        Read: lambda path: ("read_file", {"file_path": path}),
        Write: lambda path, content: ("write_file", {"file_path": path, "content": content}),
        Dispatch: lambda agent, prompt: ("invoke_agent", {"agent_name": agent, "prompt": prompt}),
    },
}


def marker(thread):
    """Text in an agent's first prompt by which the model knows whose turn it is."""
    return f"[[thread:{thread}]]"


def spell(host, project, steps, thread="main"):
    """Map each thread to its turns. A turn is a text, or a list of calls."""
    turns = []
    threads = {thread: turns}
    if host == "gemini" and thread != "main":
        steps = _handing_in(steps)
    for step in steps:
        if isinstance(step, Say):
            turns.append(step.text)
            continue
        parts = step.steps if isinstance(step, Together) else [step]
        turns.append([_call(DIALECTS[host], Path(project), part) for part in parts])
        for part in parts:
            if isinstance(part, Dispatch):
                threads |= spell(host, project, part.steps, part.id)
                if host == "codex":
                    turns.append([Call("wait_agent", {"targets": [AGENT_OF + part.id]}, "multi_agent_v1")])
    return threads


def _handing_in(steps):
    """A Gemini subagent can finish only by calling a tool."""
    if not steps or not isinstance(steps[-1], Say):
        steps = [*steps, Say("done")]
    return [Call("complete_task", {"result": s.text}) if isinstance(s, Say) else s for s in steps]


def _call(dialect, project, step):
    match step:
        case Call():
            return step
        case Shell(command=text) | Patch(text=text):
            arguments = [text]
        case Read():
            arguments = [step.path if dialect is DIALECTS["codex"] else str(project / step.path)]
        case Write():
            arguments = [str(project / step.path), step.content]
        case Dispatch():
            arguments = [step.agent, f"{step.prompt} {marker(step.id)}"]
    call = Call(*dialect[type(step)](*arguments))
    if isinstance(step, Dispatch) and step.in_background:
        call.input["run_in_background"] = True
    call.id = step.id
    return call
