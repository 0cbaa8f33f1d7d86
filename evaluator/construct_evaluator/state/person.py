"""What the commands that only a person may run have in common."""

from __future__ import annotations

import os

from construct_evaluator.bundle.format import BUNDLE_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.bundle.policy import Bundle


class Refusal(Exception):
    """The command cannot be carried out. The text says why, and `status` is the exit status."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def require_person(bundle: Bundle, act: str = "approve") -> None:
    """The policy denies an agent this command. This also stops one that runs it from a script."""
    for host in bundle.table("hosts").values():
        for marker in host.get("shell_markers", ()):
            if os.environ.get(marker):
                raise Refusal(
                    f"only a person can {act}, and this is an agent's shell ({marker} is set)\n"
                    "  help: run the command in a terminal of your own",
                    status=1,
                )


def find_root() -> str:
    folder = os.getcwd()
    while not os.path.exists(f"{folder}/{BUNDLE_PATH}"):
        if folder == "/":
            raise Refusal(f"there is no {BUNDLE_PATH} in this folder or above it")
        folder = os.path.dirname(folder)
    return folder
