"""A world that exists only in memory, so that a policy's tests give the same result on every machine."""

from collections.abc import Iterable, Sequence

from construct_evaluator.content.changed_lines import lines_only_in
from construct_evaluator.decision.matching.commands import command_matches
from construct_evaluator.decision.matching.paths import path_matches
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import World, below


class MemoryWorld(World):
    """The project is `/repo`, on branch `feature/x`, and the home is `/home/dev`."""

    def __init__(self, files: dict[str, str] | None = None) -> None:
        super().__init__("/repo", "/home/dev", ("/tmp", "/var/tmp"))
        self.date = super().today()
        self.files: dict[str, str] = {}
        self._committed: dict[str, str] = {}
        self._done: list[Effect] = []
        for path, text in (files or {}).items():
            self.put(path, text)

    def put(self, path: str, text: str) -> None:
        """Put a file there from the start. In the project it counts as committed, also on the base branch."""
        path = self.home + path[1:] if path.startswith("~/") else path
        path = self.real(self.absolute(path))
        self.files[path] = self._committed[path] = text

    def apply(self, effects: Iterable[Effect], status: int = 0) -> None:
        """Let the effects of one call happen, ending with an exit status."""
        for effect in effects:
            self._done.append(Effect(effect.kind, {**effect.facts, "status": status}))
            path, text = effect.facts.get("absolute"), effect.facts.get("content")
            if effect.kind != "write" or not isinstance(path, str) or effect.facts.get("folder"):
                continue
            if effect.facts["action"] in ("delete", "rename"):
                self.files = {file: kept for file, kept in self.files.items() if not below(path, file)}
            elif effect.facts["extent"] == "file":
                self.files[path] = text if isinstance(text, str) else self.files.get(path, "")

    def today(self) -> str:
        return self.date

    def env(self, name: str) -> str | None:
        return {"HOME": self.home, "USER": "dev"}.get(name)

    def kind(self, path: str) -> str | None:
        path = self.real(path)
        if path in self.files:
            return "file"
        known = (self.root, self.home, *self.temp, *self.files)
        return "folder" if any(below(path, other) for other in known) else None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        inside = (below(self.real(folder), file) for file in self.files)
        return sorted({(path.partition("/")[0], "/" in path) for path in inside if path and path != "."})

    def text(self, path: str) -> str | None:
        return self.files.get(self.real(path))

    def branch(self, folder: str) -> str | Unknown:
        return str(self.given.get("branch", "feature/x"))

    def ignored(self, path: str) -> bool:
        return self.given.get("ignored") is True

    def tracked(self, path: str) -> bool:
        commits = [at for at, effect in enumerate(self._done) if effect.kind == "commit"]
        committed = _paths(self._done[: commits[-1]], ("write",)) if commits else []
        return path in self.files if self.relative(path) in committed else self.on_base_branch(path)

    def on_base_branch(self, path: str) -> bool:
        return path in self._committed and self.relative(path) is not None

    def lines_committed(self) -> dict[str, int]:
        """A test's commit holds what its earlier steps wrote."""
        counts = {}
        for path in self.changed():
            old, new = (texts.get(self.absolute(path), "") for texts in (self._committed, self.files))
            counts[path] = sum(len(lines_only_in(*sides).splitlines()) for sides in ((old, new), (new, old)))
        return counts

    def changed(self) -> list[str]:
        return _paths(self._done, ("write",))

    def created(self) -> list[str]:
        return _paths([one for one in self._done if one.facts.get("action") == "create"], ("write",))

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> bool:
        for at, effect in reversed(list(enumerate(self._done))):
            is_decisive = effect.kind == "run" and effect.facts.get("decisive")
            if is_decisive and command_matches(patterns, effect.facts) is True:
                later = _paths(self._done[at:], ("write",))
                is_outdated = any(path_matches(since or (), path, self) for path in later)
                return effect.facts["status"] == 0 and not is_outdated
        return False

    def ran(self, patterns: Sequence[str]) -> bool:
        return any(one.kind == "run" and command_matches(patterns, one.facts) is True for one in self._done)

    def was_read(self, path: str) -> bool:
        return path in _paths(self._done, ("read", "write"))

    def dispatched(self) -> list[str]:
        return [effect.subject for effect in self._done if effect.kind == "dispatch"]


def _paths(effects: list[Effect], kinds: tuple[str, ...]) -> list[str]:
    paths = (one.subject for one in effects if one.kind in kinds and one.facts["zone"] == "project")
    return list(dict.fromkeys(paths))
