"""The places in which a confined command may write at all, and those that are closed inside them."""

from __future__ import annotations

import os

from construct_evaluator.confine.judging.rules import PRIVATE_STATE
from construct_evaluator.model.globs import expand_braces, is_literal, matches
from construct_evaluator.model.world import below
from construct_evaluator.state.folder.location import state_folders
from construct_evaluator.system.files import is_real_folder, names_in
from construct_evaluator.system.layout import STATE_OF, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from construct_evaluator.confine.judging.rules import Held
    from construct_evaluator.state.disk import DiskWorld

# A work tree, git's folder, the temp folder, a tool's cache, a place outside the project that a fence
# opens, one that the caller opens, and everywhere else.
TREE, GIT, TEMP, CACHE, OPENED, GIVEN, OUTSIDE = "tree", "git", "temp", "cache", "opened", "given", "outside"


class Places:
    """Without `all_trees`, the repository's other work trees are closed."""

    def __init__(self, world: DiskWorld, held: Held, given: Sequence[str], all_trees: bool) -> None:
        self._world = world
        self._held = held
        # Each folder with its kind, and the globs to which the kind is limited there, if any.
        self._kinds: dict[str, list[tuple[str, str]]] = {}
        for folder in world.temp:
            self._add(folder, TEMP)
        self._add(world.home, OUTSIDE)
        for name, tool in held.tools.items():
            for glob in tool.get("caches", ()):
                self._add_glob(glob, CACHE, tool.get("programs", [name]))
        for glob in held.allowed_writes():
            if glob.startswith(("/", "~/")):
                self._add_glob(glob, OPENED)
        # Hooks run the code that is cached here, and runs keep their work trees here.
        for caches in (f"{world.home}/.cache", os.environ.get("XDG_CACHE_HOME")):
            if caches:
                self._add(os.path.realpath(f"{caches}/construct"), OUTSIDE)
        own = world.root.removesuffix(world.prefix)
        for top in world.checkout.work_trees() if world.checkout else [own]:
            self._add(top, TREE if all_trees or top == own else OUTSIDE)
        if world.checkout:
            self._add(world.checkout.common_dir, GIT)
        for glob in given:
            self._add_glob(glob, GIVEN, ["sh"])

    def _add(self, folder: str, kind: str, glob: str = "") -> None:
        self._kinds.setdefault(folder, []).insert(0, (kind, glob))

    def _add_glob(self, written: str, kind: str, programs: Sequence[str] = ()) -> None:
        for one in expand_braces(written):
            glob = self._expanded(one)
            if not glob.startswith("/"):
                continue  # Its variable is not set.
            names = glob.split("/")
            fixed = next((at for at, name in enumerate(names) if not is_literal(name)), len(names))
            folder = os.path.realpath("/".join(names[:fixed]) or "/")
            rest = "/".join(names[fixed:])
            # A stray variable must not open the home folder or the project's surroundings.
            if self._is_around(folder) and (kind == CACHE or (kind == GIVEN and not rest)):
                continue
            if kind == OPENED and not os.path.isdir(folder):
                folder, rest = _nearest_folder(folder, rest)
            elif not os.path.exists(folder) and any(map(find_program, programs)):
                _make_folder(folder)  # The tool could not, in a home folder that is read-only.
            if folder != "/":
                self._add(folder, kind, rest)

    def _expanded(self, glob: str) -> str:
        """By hand, since `expandvars` loads `re`, which takes half as long as Python's start."""
        first, slash, rest = glob.partition("/")
        if first.startswith("$"):
            return f"{os.environ.get(first[1:]) or first}{slash}{rest}"
        return f"{self._world.home}/{rest}" if first == "~" else glob

    def _is_around(self, folder: str) -> bool:
        """A run's work tree lies in our own part of a cache, which is closed by itself."""
        home, root = self._world.home, self._world.root
        return bool(below(folder, home) or (below(folder, root) and not below(f"{folder}/construct", root)))

    def open_path(self, path: str) -> None:
        """One real path and all in it. The folder around it is mounted, so that it can be deleted too."""
        folder, rest = _nearest_folder(*os.path.split(path))
        self._add(folder, OPENED, "".join("?" if char in "*[{" else char for char in rest))

    def kind_of(self, path: str) -> str:
        """By the innermost place that holds a real path."""
        folder = path
        while folder:
            for kind, glob in self._kinds.get(folder, ()):
                if not glob or matches([glob, f"{glob}/**"], path[len(folder) :]):
                    return kind
            folder = folder.rpartition("/")[0]
        return OUTSIDE

    def writable(self) -> dict[str, bool]:
        """Each place that exists, and whether anything may be written in it."""
        found = {folder: kinds[0][0] != OUTSIDE for folder, kinds in self._kinds.items()}
        found |= {folder: True for folder, kinds in self._kinds.items() if any(glob for _, glob in kinds)}
        if checkout := self._world.checkout:
            sealed = ["construct"]
            if self._held.has_gate("git-internals"):
                sealed += ["hooks", "construct-kept"]
            for name in sealed:
                found.setdefault(os.path.realpath(f"{checkout.common_dir}/{name}"), False)
        return {folder: is_open for folder, is_open in found.items() if os.path.exists(folder)}

    def hidden(self) -> list[str]:
        """The folders of Construct's state."""
        if not self._held.has_gate(PRIVATE_STATE):
            return []
        folders = (folder for folder in self._state_folders() if self.kind_of(folder) != GIVEN)
        return list(filter(is_real_folder, folders))

    def _state_folders(self) -> Iterator[str]:
        yield from state_folders(self._world.project)
        if checkout := self._world.checkout:
            linked = f"{checkout.common_dir}/worktrees"
            for folder in (checkout.common_dir, *(f"{linked}/{name}" for name in names_in(linked))):
                yield from (f"{folder}/{place_of('')}", f"{folder}/{STATE_OF}")


def _nearest_folder(path: str, rest: str) -> tuple[str, str]:
    while not os.path.isdir(path):
        path, name = os.path.split(path)
        rest = f"{name}/{rest}".rstrip("/")
    return path, rest


def _make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, 0o700)
    except OSError:
        pass  # Then the tool could not have either.


def find_program(name: str) -> str:
    """The file that a shell would run for a name, or nothing."""
    folders = [""] if "/" in name else os.environ.get("PATH", os.defpath).split(":")
    paths = (os.path.join(folder, name) for folder in folders)
    return next((path for path in paths if os.access(path, os.X_OK) and not os.path.isdir(path)), "")
