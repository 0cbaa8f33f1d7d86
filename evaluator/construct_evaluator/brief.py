"""The few lines that the main agent is told at a host's start."""

from __future__ import annotations

from construct_evaluator.state.approvals import pending

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.bundle import Bundle
    from construct_evaluator.worlds.live import LiveWorld

_MAX_NAMED = 12
_MAX_BRANCH = 80


def brief(bundle: Bundle, world: LiveWorld) -> str:
    """Its length is bounded, however large the policy: every word stays in the model's context."""
    branch = world.branch(world.root)
    where = f" on branch `{branch[:_MAX_BRANCH]}`" if isinstance(branch, str) and branch else ""
    lines = [f"Construct is enforcing profile `{bundle.section('profile')}`{where}."]
    fenced = bundle.summary("fenced")
    if fenced:
        lines.append(f"Fences are in force for {_some(fenced)}.")
    waiting = [request["id"] for request in pending(world.project)]
    if waiting:
        lines.append(f"Waiting for a person to run `construct approve`: {_some(waiting)}.")
    return "\n".join(lines)


def _some(names: list[str]) -> str:
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
