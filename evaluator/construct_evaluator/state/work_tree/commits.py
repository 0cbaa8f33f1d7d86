"""Which files a commit holds, and which commit stands for the base branch."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown
from construct_evaluator.system.git import GitError, answer, fields

# The first of these that exists is the base branch. `git clone` points `origin/HEAD` at the default one.
_BASES = (
    *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master", "trunk", "develop")),
    *(f"refs/heads/{name}" for name in ("main", "master", "trunk", "develop")),
)
# After this many questions about one commit, listing all of it is quicker than a process for each.
_SINGLE_LOOKS = 4


class CommittedFiles:
    """Paths start at the `top` of a work tree."""

    def __init__(self, top: str, ignore_case: bool) -> None:
        self._top = top
        self._ignore_case = ignore_case
        self._looks: dict[str, int] = {}
        self._listed: dict[str, set[str]] = {}
        self._base: str | None = None
        self._changed: dict[tuple[str, str], list[str]] = {}

    def holds(self, commit: str, path: str) -> bool | Unknown:
        """Whether the commit has a file, a link or a submodule there."""
        self._looks[commit] = self._looks.get(commit, 0) + 1
        listing = ("ls-tree", "-r", "--name-only", commit)
        try:
            if self._looks[commit] <= _SINGLE_LOOKS and not self._ignore_case:
                return path in fields(self._top, *listing, "--", f":(literal){path}")
            if commit not in self._listed:
                self._listed[commit] = set(map(self._folded, fields(self._top, *listing)))
        except GitError as error:
            return Unknown(f"which files git has ({error})")
        return self._folded(path) in self._listed[commit]

    def base(self) -> str | Unknown:
        try:
            if self._base is None:
                printed = answer(self._top, "for-each-ref", "--format=%(refname) %(objectname)", *_BASES)
                found = dict(line.split() for line in printed.splitlines())
                self._base = next((found[name] for name in _BASES if name in found), "")
        except GitError as error:
            return Unknown(f"the base branch ({error})")
        return self._base or Unknown("the base branch, which `git remote set-head origin --auto` names")

    def changed_since(self, base: str, commit: str, folder: str) -> list[str] | Unknown:
        """The files in `folder`, and from there, that `commit` has changed since it parted from `base`."""
        if (base, commit) not in self._changed:
            listing = ("diff", "--name-only", "--no-renames", "--relative", f"{base}...{commit}", "--")
            try:
                self._changed[base, commit] = fields(folder, *listing)
            except GitError as error:
                return Unknown(f"what the branch has changed ({error})")
        return self._changed[base, commit]

    def _folded(self, path: str) -> str:
        return path.lower() if self._ignore_case else path
