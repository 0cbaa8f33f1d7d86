"""The commands that work in a clone where Construct is not installed."""

from __future__ import annotations

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def main(argv: list[str]) -> int:
    name = argv[0] if argv else ""
    if name not in ("hook", "exec"):
        gc.enable()  # The loader turns it off, and only those two are short enough to do without.
    command: Callable[[list[str]], int]
    if name == "hook":
        from construct_evaluator.live.hook import main as command
    elif name == "approve":
        from construct_evaluator.state.approve import main as command
    elif name == "check":
        from construct_evaluator.git.check import main as command
    elif name == "exec":
        from construct_evaluator.confine.command import main as command
    elif name == "git-hook":
        from construct_evaluator.git.hook import main as command
    elif name == "setup":
        from construct_evaluator.hosts.installation.setup import main as command
    elif name == "undo":
        from construct_evaluator.state.undo import main as command
    else:
        print("usage: launcher.sh {approve,check,exec,git-hook,hook,setup,undo} ...", file=sys.stderr)
        return 0 if argv in (["-h"], ["--help"]) else 2
    try:
        return command(argv[1:])
    except SystemExit as request:
        return request.code if isinstance(request.code, int) else 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
