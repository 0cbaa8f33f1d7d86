"""Reads Codex's rollouts, which lie in `~/.codex/sessions`. Each subagent has a file of its own.

A model calls a tool itself, or from JavaScript. What a script called is known only from the events that
report each call's end.
"""

import re
import shlex
from posixpath import basename, join
from typing import Any
from urllib.parse import unquote

from construct_compiler.authoring.replay.transcripts.steps import (
    Reader,
    Row,
    Step,
    blocks_of,
    object_at,
    text_at,
    words_of,
)
from construct_evaluator.hosts.payloads import decoded, pick, pick_text
from construct_evaluator.model.events import BEFORE, PROMPT, STOP

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec", "local_shell")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
# No hook sees what is typed into a running command.
_UNHOOKED = ("write_stdin",)
_SCRIPT = "exec"
_EXIT_STATUS = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_FOLDER = re.compile(r"<cwd>([^<]*)</cwd>")
# The host sends its own context in the person's name.
_NO_PROMPT = re.compile(r"\s*(<[a-z_ ]+>|# AGENTS\.md instructions)")
_REFUSALS = ("exec command rejected", "patch rejected", "apply_patch verification failed", "aborted")
_PARENT = ["session_id", "source.subagent.thread_spawn.parent_thread_id", "id"]


class CodexReader(Reader):
    host = "codex"
    marks = (b"_call", b'"message"', b'"session_meta"', b'"turn_context"', b'"item_completed"', b'"git"')

    def __init__(self) -> None:
        super().__init__()
        self._thread = self._cwd = self._branch = self._agent_id = self._script = ""

    @staticmethod
    def session_of(row: Row) -> str | None:
        if row.get("type") == "session_meta":
            return pick_text(row.get("payload"), _PARENT)
        return "" if row.get("type") in ("response_item", "turn_context") or "record_type" in row else None

    def read(self, row: Row) -> list[Step]:
        # The first releases wrote each item bare.
        item = object_at(row, "payload") or row
        if row.get("type") == "session_meta" and not self._thread:
            self._begin(item)
        elif row.get("type") == "turn_context":
            self._cwd = text_at(item, "cwd") or self._cwd
        elif object_at(row, "metadata").get("inherited_user_message"):
            return []  # A subagent starts with a copy of its parent's history.
        step = Step(BEFORE, text_at(row, "timestamp"), self._cwd, self._branch, self._agent_id)
        kind, steps = text_at(item, "type"), []
        if kind == "message":
            steps = self._message(item, step)
        elif kind in _CALLS:
            steps = self._call(item, step)
        elif kind.endswith("_call_output"):
            self._complete(item)
        elif kind == "item_completed":
            steps = self._ended(object_at(item, "item"), step)
        if steps:
            self._branch = ""  # It is recorded only for the start.
        return steps

    def _begin(self, meta: Row) -> None:
        self._thread, self._cwd = text_at(meta, "id"), text_at(meta, "cwd")
        self._branch = pick_text(meta, "git.branch")
        if pick(meta, "source.subagent"):
            self._agent_id = self._thread
            role = pick_text(meta, ["agent_role", "source.subagent.thread_spawn.agent_role"])
            self.agents[self._thread] = role or "default"

    def _message(self, item: Row, step: Step) -> list[Step]:
        texts = [text_at(block, "text") for block in blocks_of(item.get("content"))]
        if not self._cwd and (folder := _FOLDER.search("".join(texts))):
            self._cwd = folder[1]
        step.moment = PROMPT if item.get("role") == "user" else STOP
        step.text = "\n".join(text for text in texts if step.moment == STOP or not _NO_PROMPT.match(text))
        return (
            [step] if step.text and not self._agent_id and item.get("role") in ("user", "assistant") else []
        )

    def _call(self, item: Row, step: Step) -> list[Step]:
        name = text_at(item, "name") or "local_shell"
        given = decoded(pick(item, ["arguments", "input", "action"]))
        step.call_id = text_at(item, "call_id")
        if name == _SCRIPT:
            self._script = step.call_id
            self.unseen.update([step.call_id] if re.search(r"exec_command|apply_patch", str(given)) else [])
        if name == _SCRIPT or name in _UNHOOKED:
            return []
        if name in _SHELL_TOOLS:
            _as_command(
                step, pick(given, ["cmd", "command"]), pick_text(given, ["workdir", "working_directory"])
            )
        elif name == "apply_patch":
            step.tool, step.arguments = name, {"command": pick(given, "input") or given}
        else:
            space = text_at(item, "namespace")
            step.tool = f"{space.removesuffix('__')}__{name}" if space.startswith("mcp__") else name
            step.arguments = given
        self.calls[step.call_id] = step
        return [step]

    def _complete(self, item: Row) -> None:
        step = self.calls.get(text_at(item, "call_id"))
        if step is None or step.status is not None:
            return
        output = words_of(item.get("output"))
        # What follows the heading is the command's own.
        exited = _EXIT_STATUS.search(output.partition("Output:")[0])
        status = int(exited[1]) if exited else pick(output, "metadata.exit_code")
        step.status = status if isinstance(status, int) else None
        step.went_ahead = not output.startswith(_REFUSALS) and (step.tool == "Bash" or not step.status)

    def _ended(self, item: Row, inner: Step) -> list[Step]:
        """Completes a call of the model's own, or gives one that a script made."""
        inner.call_id = text_at(item, "id")
        if item.get("type") == "CommandExecution":
            _as_command(inner, item.get("command"), unquote(text_at(item, "cwd").removeprefix("file://")))
        elif item.get("type") == "FileChange":
            inner.tool, inner.arguments = "apply_patch", {"command": _as_patch(object_at(item, "changes"))}
        elif item.get("type") == "McpToolCall":
            inner.tool = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
            inner.arguments = item.get("arguments")
        else:
            return []
        step = self.calls.get(inner.call_id, inner)
        step.status = item["exit_code"] if isinstance(item.get("exit_code"), int) else step.status
        step.went_ahead = item.get("status") == "completed" or step.status is not None
        for path, change in object_at(item, "changes").items():
            if pick(change, "type") != "add":  # Adding a file may also replace one.
                step.found[path] = pick_text(change, "content") or True
        if step is not inner:
            return []
        self.unseen.discard(self._script)
        return [inner]


def _as_command(step: Step, command: Any, folder: str) -> None:
    step.tool, step.cwd = "Bash", join(step.cwd, folder) if folder else step.cwd
    if isinstance(command, list):
        words = list(map(str, command))
        if len(words) == 2 and words[0] == "apply_patch":
            step.tool, command = words
        elif len(words) == 3 and basename(words[0]) in ("bash", "zsh", "sh") and words[1] in ("-c", "-lc"):
            command = words[2]
        else:
            command = shlex.join(words)
    step.arguments = {"command": command}


def _as_patch(changes: Row) -> str:
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        kind = pick_text(change, "type")
        lines.append(f"*** {kind.title()} File: {path}")
        if destination := pick_text(change, "move_path"):
            lines.append(f"*** Move to: {destination}")
        if kind == "add":
            lines += [f"+{line}" for line in pick_text(change, "content").splitlines()]
        diff = pick_text(change, "unified_diff").splitlines()
        lines += ["@@" if line.startswith("@@") else line for line in diff if line.startswith(tuple("@+- "))]
    return "\n".join([*lines, "*** End Patch"])
