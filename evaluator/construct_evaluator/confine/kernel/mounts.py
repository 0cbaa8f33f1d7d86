"""The command line of bubblewrap: the whole disk read-only, but for the places that are named."""

from __future__ import annotations

import os

from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.layout import CONFINED_MARK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

WRITABLE, READ_ONLY, HIDDEN = "--bind", "--ro-bind", "--tmpfs"
# Root keeps its rights over files and users, and loses those over mounts, devices and others' memory.
_KEPT_BY_ROOT = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETUID")
# SETPCAP, NET_ADMIN, SYS_PTRACE and SYS_ADMIN. Root in a container often lacks them.
_NEEDED_BY_ROOT = 1 << 8 | 1 << 12 | 1 << 19 | 1 << 21


def bubblewrap_options(mounts: Mapping[str, str], network: bool, mark: str) -> list[str]:
    """Each path in `mounts` must exist, so that no mount point is ever made for it."""
    options = [READ_ONLY, "/", "/", "--dev", "/dev", "--proc", "/proc", "--symlink", mark, CONFINED_MARK]
    made: dict[str, str] = {"": READ_ONLY}
    for path, kind in sorted(mounts.items()):
        around = max((folder for folder in made if path.startswith(folder + "/")), key=len)
        # Each mount takes time, and no file can be renamed from one mount to another.
        if made[around] != kind or (path.startswith("/dev/") and not around):
            made[path] = kind
            options += [kind, path] if kind == HIDDEN else [kind, path, path]
    for path, kind in made.items():
        if kind == HIDDEN:
            options += ["--remount-ro", path]
    if not network:
        options.append("--unshare-net")
    return options + _rights()


def _rights() -> list[str]:
    if os.geteuid():
        return ["--unshare-user"]
    options = ["--cap-drop", "ALL"]
    for name in _KEPT_BY_ROOT:
        options += ["--cap-add", f"CAP_{name}"]
    held = int(read_bytes("/proc/self/status").partition(b"CapEff:")[2].split()[0], 16)
    # A user namespace would take from root the files of every other user, so it is used only if need be.
    return options if held & _NEEDED_BY_ROOT == _NEEDED_BY_ROOT else ["--unshare-user", *options]
