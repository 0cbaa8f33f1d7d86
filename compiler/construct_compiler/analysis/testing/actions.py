"""Lowers an action that a person wrote, in a test or for `explain`, to its effects."""

from typing import Any, cast

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.model.effects import SUBJECTS, Effect
from construct_evaluator.model.facts import Facts
from construct_evaluator.model.paths import file_effect, resolve
from construct_evaluator.model.world import World
from construct_evaluator.shell.lower import lower_command
from construct_evaluator.system import jsonio


def effects_of(
    kind: str, subject: str | None, text: str | None, cwd: str, world: World, bundle: Bundle
) -> list[Effect]:
    """`text` is what a write leaves in the file, a call's arguments, or a prompt or message."""
    if kind == "run":
        return lower_command(subject or "", cwd, world, bundle.table("commands"))
    if kind in ("read", "write"):
        content: Facts = {"content": text or ""} if kind == "write" else {}
        return [file_effect(kind, resolve(subject or ".", cwd, world, tilde=True), world, **content)]
    if kind == "call":
        tool, arguments = subject or "", json_or_text(text or "{}")
        return [Effect(kind, {"tool": tool, "server": tool.partition("/")[0], "arguments": arguments})]
    if not SUBJECTS[kind]:
        return [Effect(kind, {"text": text or subject or ""})]
    facts = {"text": text or "", SUBJECTS[kind]: subject} if subject else {"text": text or ""}
    return [Effect(kind, cast("Facts", facts))]


def json_or_text(text: str) -> Any:
    try:
        return jsonio.loads(text)
    except ValueError:
        return text
