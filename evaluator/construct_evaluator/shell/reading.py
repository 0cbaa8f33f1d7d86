"""The roles that read. Each function is named after its role in the `commands` table."""

from __future__ import annotations

from construct_evaluator.shell import files
from construct_evaluator.shell.holes import is_downloaded
from construct_evaluator.shell.line import LONGEST_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call


def read(call: Call, path: str) -> None:
    if path != "-" and len(path) <= LONGEST_PATH:
        extent = "tree" if call.kind(path) == "folder" else "file"
        call.downloads |= is_downloaded(files.read(call.line, path, call.cwd, extent=extent))


def upload(call: Call, value: str) -> None:
    name, at, path = value.partition("@")
    if at and name[-1:] in ("", "="):
        read(call, path.partition(";")[0])


def revision(call: Call, name: str) -> None:
    """`HEAD:path` shows a file."""
    if ":" in name:
        read(call, name.partition(":")[2])


def url(call: Call, address: str) -> None:
    call.fetch(address)
