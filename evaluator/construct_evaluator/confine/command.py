"""`exec`: runs a command confined by the policy."""

from __future__ import annotations

import os
import sys

from construct_evaluator.bundle.format import BundleError
from construct_evaluator.bundle.loading import read_bundle
from construct_evaluator.confine.judging.actor import Confinement
from construct_evaluator.confine.judging.places import find_program
from construct_evaluator.confine.kernel.listener import NOT_CONFINED, CannotConfine, processor
from construct_evaluator.confine.running import end_by_signal, run_confined
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.state.folder.location import load_bundle, session_path
from construct_evaluator.system.layout import CONFIG, CONFINED_MARK
from construct_evaluator.system.processes import become

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle

USAGE = "usage: construct exec [--as ID] -- COMMAND..."
_HELP = f"""{USAGE}

Run a command so that the kernel holds it to the policy.

options:
  --as ID  also hold it to this specialist's fences

Exit status: the command's own; 2 for a wrong option, 125 if it cannot be confined, 127 if it is not found."""
CANNOT_CONFINE, _CANNOT_RUN, _NOT_FOUND = 125, 126, 127
# All but the first are for `wrapping.confined`.
_WITH_A_VALUE = ("--as", "--root", "--sealed", "--session", "--writable")
# `--ticket` is for a host's shell: see `live/moments/confining.py`.
_SWITCHES = ("--keep-network", "--ticket", "--help", "-h")
_MAIN_AGENT = "the main agent"
# Claude Code sets this in its own sandbox, in which no other can be made.
_IN_HOSTS_SANDBOX = "SANDBOX_RUNTIME"


class _UsageError(Exception):
    pass


def main(argv: list[str]) -> int:
    try:
        options, command = _parsed(argv)
        if "--help" in options or "-h" in options:
            print(_HELP)
            return 0
        if not command:
            raise _UsageError(f"no command was given\n{USAGE}")
        return _run(options, command)
    except _UsageError as error:
        return _fail(str(error), 2)
    except BundleError as error:
        return _fail(f"the command was not run: {error}. Run `construct sync`.", CANNOT_CONFINE)
    except (CannotConfine, OSError) as error:
        return _fail(f"{NOT_CONFINED}{error}.", CANNOT_CONFINE)


def _parsed(argv: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """By hand, since `argparse` takes longer to import than confining may take."""
    options: dict[str, list[str]] = {}
    words = list(argv)
    while words and words[0].startswith("-"):
        name, has_value, value = words.pop(0).partition("=")
        if name == "--":
            break
        if name not in (*_WITH_A_VALUE, *_SWITCHES):
            raise _UsageError(f"there is no option `{name}`\n{USAGE}")
        if name in _WITH_A_VALUE:
            value = value if has_value or not words else words.pop(0)
            if value in ("", "--"):
                raise _UsageError(f"`{name}` needs a value\n{USAGE}")
        options.setdefault(name, []).append(value)
    return options, words


def _run(options: dict[str, list[str]], command: list[str]) -> int:
    processor()
    agent, root, sealed, session = (
        options.get(name, [""])[-1] for name in ("--as", "--root", "--sealed", "--session")
    )
    root = os.path.realpath(root or _project_around(os.getcwd()))
    ticket = _take_ticket(root, session, command) if "--ticket" in options else {}
    bundle = read_bundle(sealed, sealed) if sealed else load_bundle(root)
    if ticket:
        _leave_unless_wanted(ticket, bundle, command)
    # A run and a hook name their own agents, and those need not be in the policy.
    agent = _known_specialist(agent, bundle) if agent and not sealed else ticket.get("agent", agent)
    if not find_program(command[0]):
        if "/" in command[0] and os.path.exists(command[0]):
            return _fail(f"`{command[0]}` is not a program that can be run", _CANNOT_RUN)
        return _fail(f"there is no command `{command[0]}`", _NOT_FOUND)
    world = LiveWorld(root, bundle, None if sealed else os.getcwd())
    mark = f"{agent or _MAIN_AGENT} in {world.root}"
    if os.path.islink(CONFINED_MARK):
        _stay_confined(command, mark, world.root)
    writable = options.get("--writable", [])
    confinement = Confinement(world, agent or None, writable, not sealed, "--keep-network" in options)
    confinement.session = session
    for path in ticket.get("opened", ()):
        confinement.places.open_path(path)
    status = run_confined(confinement, command, mark)
    if status > 0:
        for rule in confinement.against_network[:1]:
            kind = "gate" if "on" in rule else "fence"
            _fail(f"the command had no network: {kind} `{rule['id']}` ({rule['source']}) allows no fetch.", 0)
    return status if status >= 0 else end_by_signal(-status)


def _take_ticket(root: str, session: str, command: list[str]) -> dict[str, Any]:
    """Comes back only for a command that is to be confined. With no ticket out, a person typed it."""
    from construct_evaluator.state.session.tickets import CONFINING, IN_SANDBOX, Tickets

    shell = IN_SANDBOX if _IN_HOSTS_SANDBOX in os.environ else CONFINING
    ticket = Tickets(session_path(root, session)).take(command[-1], shell)
    if ticket is None or ticket["free"]:
        become(command)
    return ticket


def _leave_unless_wanted(ticket: dict[str, Any], bundle: Bundle, command: list[str]) -> None:
    settings = bundle.section("confinement") or {}
    if "shell" not in settings:
        become(command)  # The ticket is from before `confine` was turned off.
    if _IN_HOSTS_SANDBOX in os.environ:
        if settings.get("required"):
            raise CannotConfine("the host's own sandbox is on, and the project requires Construct's")
        become(command)
    if ticket.get("unknown"):
        _fail("it is not known whose command this is, so fences are only checked afterwards.", 0)


def _stay_confined(command: list[str], wanted: str, root: str) -> None:
    """Linux allows one supervisor. The outer one goes on holding the command, so nothing can be widened."""
    held = os.readlink(CONFINED_MARK)
    # Every specialist is held to all that the main agent is.
    if wanted != held and not (wanted.startswith(_MAIN_AGENT) and held.endswith(f" in {root}")):
        raise CannotConfine(f"it is already confined as {held}, and that cannot be changed from inside")
    become(command)


def _project_around(start: str) -> str:
    folder = start
    while not os.path.exists(f"{folder}/{CONFIG}"):
        if folder == "/":
            raise _UsageError(f"there is no {CONFIG} here or above. Run `construct init` first.")
        folder = os.path.dirname(folder)
    return folder


def _known_specialist(name: str, bundle: Bundle) -> str:
    known = [one["id"] for one in bundle.section("specialists") or ()]
    if not bundle.fences(name) and bundle.specialist_id(name) not in known:
        raise _UsageError(f"the policy has no specialist `{name}`. It has: {', '.join(known) or 'none'}.")
    return bundle.specialist_id(name)


def _fail(message: str, status: int) -> int:
    print(f"construct exec: {message}", file=sys.stderr)
    return status
