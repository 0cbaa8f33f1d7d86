"""Judges each request of a confined command, by the rules that the kernel holds."""

from __future__ import annotations

import os
import stat

from construct_evaluator.confine.judging import gits_work
from construct_evaluator.confine.judging.paths import PathJudge, refusal
from construct_evaluator.confine.judging.places import GIT, OUTSIDE
from construct_evaluator.confine.kernel.calls import WRITING_FLAGS
from construct_evaluator.confine.kernel.requests import mounted_device, program_of, seen_by
from construct_evaluator.system.files import is_real_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.confine.judging.actor import Confinement
    from construct_evaluator.confine.kernel.requests import Request
    from construct_evaluator.model.findings import Finding

_EXCHANGE = 2
# Where bubblewrap builds the root that its command will see.
_BEING_SET_UP = "/newroot"
_SECOND_NAME = "This path is another mount of files that the policy guards."


class Referee:
    def __init__(self, confinement: Confinement) -> None:
        self._places = confinement.places
        self._holds_reads = bool(confinement.held.rules_on("read"))
        self._device = os.stat(confinement.world.root).st_dev
        self._mount_points: set[str] = set()
        self.paths = PathJudge(confinement)

    def objections(self, request: Request) -> list[Finding]:
        """Empty for a call that fails anyway, such as making a folder that is there."""
        process, path = request.process, request.paths[0]
        if request.action == "open" and request.flags & (os.O_PATH | os.O_DIRECTORY):
            return []  # It reaches no file's text, and an `O_TMPFILE` is judged when it gets a name.
        if request.action in ("folder", "create") and path and seen_by(process, path):
            return []
        if path and self._is_a_mount_point(request, path):
            return []
        for named in filter(None, request.paths):
            if mounted_device(process, named) == self._device:
                return [refusal(_SECOND_NAME, named, "Use the file's own path.")]
        if request.action in ("link", "rename"):
            return next(filter(None, self._of_two_paths(request)), [])
        if path is None:
            return []
        found = seen_by(process, path)
        if found is None:
            return self._of_new_path(request, path)
        if request.action in ("open", "overwrite"):
            return self._of_opening(request, path, found)
        return self.paths.write(process, path, request.action, stat.S_ISDIR(found.st_mode))

    def _is_a_mount_point(self, request: Request, path: str) -> bool:
        """A sandbox inside ours, as Codex has, makes empty places to mount on, and later removes them."""
        if request.action == "delete":
            return path in self._mount_points
        if not path.startswith(f"{_BEING_SET_UP}/"):
            return False
        if os.path.basename(program_of(request.process)) != "bwrap":
            return False
        if not seen_by(request.process, path):
            self._mount_points.add(path.removeprefix(_BEING_SET_UP))
        return True

    def _of_new_path(self, request: Request, path: str) -> list[Finding]:
        is_opening = request.action == "open"
        makes = (
            request.flags & os.O_CREAT if is_opening else request.action in ("create", "folder", "overwrite")
        )
        if not (makes and seen_by(request.process, os.path.dirname(path))):
            return []
        if request.action == "folder":
            return self.paths.new_folder(request.process, path)
        return self.paths.new_file(request.process, path, is_opening and bool(request.flags & os.O_EXCL))

    def _of_opening(self, request: Request, path: str, found: os.stat_result) -> list[Finding]:
        flags = request.flags if request.action == "open" else os.O_WRONLY
        fails = flags & os.O_CREAT and flags & os.O_EXCL
        if not stat.S_ISREG(found.st_mode) or fails:
            return []
        findings = self.paths.write(request.process, path, "change") if flags & WRITING_FLAGS else []
        if self._holds_reads and not flags & os.O_WRONLY:
            return findings or self.paths.read(request.process, path)
        return findings

    def _of_two_paths(self, request: Request) -> Iterator[list[Finding]]:
        process, (source, target) = request.process, request.paths
        if target is None or (source and not seen_by(process, source)):
            return
        if request.action == "link":
            yield self.paths.write(process, target, "create")
            # The new name could be written instead. From a read-only mount the kernel refuses by itself.
            if source and self._places.kind_of(source) != OUTSIDE:
                yield self.paths.write(process, source, "change")
                yield self._if_revealed(process, source, target)
        elif source and not self._is_gits_own_setting(process, source, target):
            yield from self._of_moving(process, source, target)
            if request.flags & _EXCHANGE:
                yield from self._of_moving(process, target, source)

    def _is_gits_own_setting(self, process: int, source: str, target: str) -> bool:
        is_config = source == f"{target}.lock" and target.endswith("/config")
        if not (is_config and self._places.kind_of(target) == GIT and gits_work.is_git(process)):
            return False
        return gits_work.changes_only_harmless_settings(source, target)

    def _of_moving(self, process: int, source: str, target: str) -> Iterator[list[Finding]]:
        """To move a folder is to move all in it."""
        is_folder = is_real_folder(source)
        names = os.listdir(source) if is_folder else []
        if not names:
            yield self.paths.write(process, source, "rename", is_folder)
        if is_folder:
            yield self.paths.write(process, source, "rename", True, as_a_way=True)
            yield self.paths.write(process, target, "create", True)
        else:
            yield self.paths.write(process, target, "change" if os.path.lexists(target) else "create")
            yield self._if_revealed(process, source, target)
        for name in names:
            yield from self._of_moving(process, f"{source}/{name}", f"{target}/{name}")

    def _if_revealed(self, process: int, source: str, target: str) -> list[Finding]:
        """A file that may not be read must not get a name under which it may."""
        findings = self.paths.read(process, source) if self._holds_reads else []
        return findings if findings and not self.paths.read(process, target) else []
