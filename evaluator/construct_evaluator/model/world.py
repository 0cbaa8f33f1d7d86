"""Everything that the pure core may ask of the outside: files, the clock, git and history."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from mmap import mmap
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.losses import Losses
    from construct_evaluator.model.past import Past
    from construct_evaluator.model.truth import Truth


class World:
    """A world with no files, in which nothing has happened. Subclasses know more.

    Paths are absolute unless a method says otherwise.
    """

    # The session's past, once a rule has asked for it or a test has made one up.
    recalled: Past | None = None

    def __init__(self, root: str, home: str, temp: Sequence[str] = ("/tmp",)) -> None:
        self.root = root
        self.home = home
        self.temp = temp
        self.ignore_case = False
        # Facts pinned by name, which win over whatever would be computed.
        self.given: dict[str, Any] = {}

    def today(self) -> str:
        """The date, as YYYY-MM-DD."""
        return "2000-01-01"

    def env(self, name: str) -> str | None:
        """A variable of the environment in which the agent's commands start."""
        return None

    def variables(self) -> list[str]:
        """The names, and never the values, of the variables with which the agent's commands start."""
        return []

    def kind(self, path: str) -> str | None:
        """What is there: "file", "folder" or None. Follows symlinks."""
        return None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        """Each name in a folder, and whether it is a real folder and not a file or a link."""
        return []

    def real(self, path: str) -> str:
        """The path with `.`, `..` and symlinks resolved."""
        return normalise(path)

    def links(self) -> Sequence[Sequence[str]]:
        """Each symlink on a path that a prohibition names, with the real path of its target."""
        return ()

    def text(self, path: str) -> str | None:
        """A file's text, or None if it is missing or is not text."""
        return None

    def text_before(self, path: str) -> str | Unknown:
        """As `text`, but empty for a missing or binary file, and unknown for one that cannot be read."""
        return self.text(path) or ""

    def trusted_text(self, path: str) -> str | Unknown | None:
        """As `text`. In CI it is the base's, so that a change cannot rewrite what it is judged by."""
        return self.text(path)

    def content(self, path: str) -> bytes | mmap | None:
        """A file's bytes, or None if it cannot be read."""
        text = self.text(path)
        return None if text is None else text.encode(errors="replace")

    def listed_by_git(self, folder: str, arguments: Sequence[str]) -> frozenset[str] | None:
        """The paths that a git command with `-z` lists in a folder, or None if it cannot be asked."""
        return None

    def absolute(self, path: str) -> str:
        """A path that may start at the project root, made absolute. `..` and symlinks stay."""
        return path if path.startswith("/") else f"{self.root}/{path}"

    def relative(self, path: str) -> str | None:
        """The path from the project root ("." for the root), or None if it lies outside."""
        return below(self.root, path)

    def branch(self, folder: str) -> str | Unknown:
        """The branch checked out in a folder."""
        return Unknown("the current branch")

    def commit(self, folder: str, revision: str) -> str | Unknown:
        """The id of a commit in the repository that holds a folder."""
        return Unknown("the commit")

    def ignored(self, path: str) -> bool:
        """Whether git ignores a file."""
        return False

    def repository_top(self, path: str) -> str:
        """The top of the project's repository: of the work tree that holds the path, if one does."""
        return self.root

    def tracked(self, path: str) -> Truth:
        """Whether the last commit before the change under judgment has this file."""
        return False

    def edited(self, path: str) -> bool:
        """Whether a file, or one in a folder, differs from git's index. One with a conflict does not."""
        return False

    def on_base_branch(self, path: str) -> Truth:
        return self.tracked(path)

    def branch_files(self) -> list[str] | Unknown:
        """Files, from the project root, that differ from where the branch left the base branch."""
        return self.changed()

    def lines_committed(self) -> dict[str, int] | Unknown:
        """The lines added plus those removed in each file of the commit, by its path in the project."""
        return Unknown("the lines committed")

    def losses(self, effect: Effect) -> Losses | None:
        """What a delete, an overwrite or a discard would lose. None if there is no work tree to look at."""
        return None

    def unwired_by(self, effect: Effect, names: Sequence[str]) -> list[str] | Unknown:
        """The launcher, and the named files that call it, as far as a git command would take that away."""
        return []

    def changed(self) -> list[str] | Unknown:
        """Files, from the project root, that differ from how they were at the actor's start."""
        return []

    def created(self) -> list[str] | Unknown:
        """The changed files that did not exist at the actor's start."""
        return []

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
        """Whether the last matching command succeeded, and no file matching `since` changed afterwards."""
        return False

    def ran(self, patterns: Sequence[str]) -> Truth:
        """Whether a matching command finished, whatever its exit status."""
        return False

    def was_read(self, path: str) -> Truth:
        """Whether the actor has read or written this file, given from the project root."""
        return False

    def dispatched(self) -> list[str]:
        """The specialists dispatched in this session."""
        return []

    def past(self) -> Past:
        """What came earlier in the session."""
        from construct_evaluator.model.past import Past

        self.recalled = self.recalled or Past()
        return self.recalled

    def outside(self, name: str, *arguments: Any) -> Any:
        """The value of an outside fact that the policy declares."""
        return Unknown(name)


def normalise(path: str) -> str:
    """Fold `.`, `..` and repeated slashes in an absolute path, without looking at the disk."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part and part != ".":
            parts.append(part)
    return "/" + "/".join(parts)


def below(folder: str, path: str) -> str | None:
    """`path` relative to `folder` ("." if they are the same), or None if it is not inside."""
    if path == folder:
        return "."
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None
