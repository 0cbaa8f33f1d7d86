"""Turns a command into a confined one, for those who start it themselves."""

from __future__ import annotations

import sys

from construct_evaluator.confine.kernel.listener import NOT_CONFINED
from construct_evaluator.system.layout import LAUNCHER
from construct_evaluator.system.processes import ProcessError, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def confined(
    command: Sequence[str],
    root: str,
    agent: str | None = None,
    *,
    sealed: str = "",
    writable: Sequence[str] = (),
    network: bool = False,
    session: str = "",
) -> list[str]:
    """A command line that runs `command` as `agent`, or exits with 125 and says why it cannot.

    sealed    a folder with the policy to use, laid out as a seat is. Nothing in `root` is then trusted,
              and the repository's other work trees are closed
    writable  places, spelt as in the table `confinement`, in which anything goes, such as a host's own state
    network   keep the network though a fence allows no fetch, as a host must to reach its model
    session   under which the audit log keeps refusals
    """
    if sealed:
        start = [sys.executable, "-I", "-X", "utf8", "-m", "construct_evaluator", "exec", "--sealed", sealed]
    else:
        start = ["sh", f"{root}/{LAUNCHER}", "exec"]
    start += ["--root", root]
    if agent:
        start += ["--as", agent]
    if session:
        start += ["--session", session]
    for place in writable:
        start += ["--writable", place]
    if network:
        start.append("--keep-network")
    return [*start, "--", *command]


def why_not_confined(root: str, sealed: str = "") -> str:
    """What keeps this machine from confining a command, found by trying. Empty if nothing does."""
    try:
        trial = run(confined(["true"], root, sealed=sealed), root)
    except ProcessError as error:
        return str(error)
    if trial.status == 0:
        return ""
    said = trial.errors.decode(errors="replace").replace(f"construct exec: {NOT_CONFINED}", "")
    return " ".join(said.split()) or f"a confined `true` exited with {trial.status}"
