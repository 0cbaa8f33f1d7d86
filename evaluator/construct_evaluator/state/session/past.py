"""The records behind `asked`, `read-earlier`, `skill-loaded` and `earlier`, kept only if a rule uses them.

Of a prompt, only whether it asks for each of the policy's own phrases is kept.
"""

from __future__ import annotations

import os

from construct_evaluator.model.past import Past, files_shown
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import add_line, journal_text, load, save
from construct_evaluator.system import jsonio
from construct_evaluator.system.files import key_of, names_in, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from construct_evaluator.model.truth import Truth
    from construct_evaluator.state.session.history import History

_JOURNAL_BYTES = 512 * 1024
# Each is set inside a terminal that another process can type into.
_MULTIPLEXERS = ("TMUX", "STY", "ZELLIJ", "KITTY_LISTEN_ON", "WEZTERM_PANE")


class SessionPast(Past):
    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self._folder = history.folder

    def asked(self, phrase: str) -> Truth:
        answers = load(self._folder + "/asked")
        if answers is None:
            return False
        unheard = Unknown("what the person asked for, since this rule is newer than their last prompt")
        return answers["phrases"].get(phrase, unheard)  # type: ignore[no-any-return]

    def files_read(self) -> list[str]:
        return _lines(self.history.own_folder("read"))

    def skills(self) -> list[str]:
        return _lines(self.history.own_folder("skills"))

    def gates(self) -> list[str]:
        return _lines(self._folder + "/gates")

    def failed(self, patterns: Sequence[str]) -> Truth:
        from construct_evaluator.state.session.command_results import FAILED, UNREPORTED, matching

        results = {run["result"] for run in matching(self.history, patterns)}
        if UNREPORTED in results and FAILED not in results:
            return Unknown("an exit status, which this host does not report")
        return FAILED in results

    def arguments(self) -> Any:
        return self.history.event.arguments or {}

    def awaits_prompt(self) -> bool:
        if names_in(self.history.awaiting_folder()):
            return True
        return "asked" in self.history.remembered and any(map(os.environ.get, _MULTIPLEXERS))

    def note_prompt(self, text: str) -> None:
        if phrases := self.history.remembered.get("asked"):
            from construct_evaluator.content.searching.requests import asks_for

            path, wanted = self._folder + "/asked", asks_for(text, phrases)
            remove(path)  # If the disk is full, the prompt before this one must not stand.
            save(path, {"phrases": {phrase: phrase in wanted for phrase in phrases}})

    def note_reads(self) -> None:
        if "read-earlier" in self.history.remembered or "skill-loaded" in self.history.remembered:
            self._note_names("read", files_shown(self.history.event.effects))

    def note_skills(self, names: Iterable[str]) -> None:
        if "skill-loaded" in self.history.remembered:
            self._note_names("skills", names)

    def note_gates(self, ids: Iterable[str]) -> None:
        _add(self._folder + "/gates", ids)

    def _note_names(self, journal: str, names: Iterable[str]) -> None:
        hide = self.history.bundle.redactor().text
        _add(self.history.own_folder(journal), [hide(name) for name in names if name])

    def note_sent(self, text: str) -> None:
        """Keep a digest of a text that an agent wrote for a session. A schedule may fire in another one."""
        _add(self._sent_path(), [_digest(text)])

    def was_sent(self, text: str) -> bool:
        return _digest(text) in _lines(self._sent_path())

    def _sent_path(self) -> str:
        return state_path(self.history.world.project, "sent")


def _digest(text: str) -> str:
    """Hosts trim a message, or put it in quotes."""
    return key_of("".join(filter(str.isalnum, text.casefold())))


def _add(path: str, texts: Iterable[str]) -> None:
    if lines := [jsonio.dumps(text).encode() for text in dict.fromkeys(texts)]:
        add_line(path, b"\n".join(lines), _JOURNAL_BYTES)


def _lines(path: str) -> list[str]:
    texts = []
    for line in dict.fromkeys(journal_text(path).decode().split("\n")):
        try:
            texts += [jsonio.loads(line)] if line else []
        except ValueError:
            continue  # A full disk has torn it.
    return texts
