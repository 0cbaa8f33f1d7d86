"""Holds a run's programs to its sealed policy through the kernel, where this machine can."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from construct_runtime.subsystems.runs.enforcing import confined, why_not_confined, write_seat
from construct_runtime.subsystems.runs.merging.tree import Tree
from construct_runtime.subsystems.runs.sealed import Sealed

CONFINING_NEEDS = "use a machine with Linux, bubblewrap and user namespaces"


@dataclass(frozen=True)
class Confinement:
    """`folder` holds the policy. `why_not` is empty if programs can be confined here."""

    folder: Path
    root: Path
    why_not: str
    is_required: bool

    @classmethod
    def of(cls, policy: Sealed, folder: Path, root: Path) -> "Confinement":
        """Each worker asks for itself, since a run may go on on another machine."""
        why_not = why_not_confined(str(root), str(folder)).rstrip(".")
        return cls(folder, root, why_not, is_required(policy))

    @classmethod
    def for_commands(cls, policy: Sealed, tree: Tree) -> "Confinement":
        folder = tree.top.with_suffix(".policy")
        shutil.rmtree(folder, ignore_errors=True)
        write_seat(folder, {}, policy)
        return cls.of(policy, folder, tree.root)

    @property
    def refusal(self) -> str:
        if self.why_not and self.is_required:
            return f"the project requires confinement, and {self.why_not}"
        return ""

    def around(
        self, argv: Sequence[str], specialist: str | None = None, writable: Sequence[str] = ()
    ) -> list[str]:
        """The network is left alone: a host needs its model, and the keeper takes it from a command."""
        if self.why_not:
            return list(argv)
        return confined(
            argv, str(self.root), specialist, sealed=str(self.folder), writable=writable, network=True
        )


def is_required(policy: Sealed) -> bool:
    return bool(policy["bundle"].get("confinement", {}).get("required"))


def refusal_at_admission(policy: Sealed, root: Path) -> str:
    if not is_required(policy):
        return ""
    with tempfile.TemporaryDirectory() as folder:
        write_seat(Path(folder), {}, policy)
        return Confinement.of(policy, Path(folder), root).refusal
