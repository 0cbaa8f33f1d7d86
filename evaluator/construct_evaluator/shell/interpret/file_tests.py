"""Tests of whether a file is there, so that `[ -f x ] || cp a x` is known to replace nothing."""

from __future__ import annotations

from construct_evaluator.model.world import below
from construct_evaluator.shell.interpret.command_line import Line, absolute
from construct_evaluator.shell.interpret.state import Outcome, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.effects import Effect

# The kinds of thing for which each test is true. `-s` is false for an empty file too, which holds nothing.
_FINDS = {"-e": ("file", "folder"), "-s": ("file", "folder"), "-f": ("file",), "-d": ("folder",)}


def tested(line: Line, words: list[str], state: State) -> Outcome:
    """The outcome of a test with these words. Where it finds no file, the state says so."""
    if words[:1] == ["!"]:
        true, false = _tested(line, words[1:], state)
        return false, true
    return _tested(line, words, state)


def _tested(line: Line, words: list[str], state: State) -> Outcome:
    if len(words) != 2 or words[0] not in _FINDS:
        return [state], [state]
    path = absolute(words[1], state.cwd)
    if line.kind(path) not in _FINDS[words[0]]:
        return [state], [state]
    key = line.file_key(path, state.cwd)
    line.tested_paths[key] = line.certainty(key)
    return [state], [state.sure_of(line.tested_paths[key])]


def mark_guarded(line: Line, effects: list[Effect], state: State) -> None:
    """Mark the writes that happen only where a test has found nothing."""
    missing = [path for path, bit in line.tested_paths.items() if state.certain & bit]
    line.spend(len(line.tested_paths) * (1 + len(effects)) / 1000)
    for effect in effects:
        facts = effect.facts
        if effect.kind == "write" and facts.get("action") not in ("delete", "rename", "mode"):
            written = facts["absolute"]
            if isinstance(written, str) and any(below(path, written) is not None for path in missing):
                facts["if_missing"] = True
