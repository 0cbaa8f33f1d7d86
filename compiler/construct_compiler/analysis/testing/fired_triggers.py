"""The triggers that an action would set off, as `explain` shows them. None is run."""

import shlex
from typing import Any

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.rules.firing import firings_of, gathered
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.world import World


def would_fire(
    bundle: Bundle, effects: list[Effect], world: World, agent: str | None
) -> list[dict[str, Any]]:
    return [
        {
            "id": one.trigger["id"],
            "source": one.trigger["source"],
            "observing": bool(one.trigger.get("observe")),
            "run": one.argv,
            "refusal": one.refusal,
            "tell": one.text,
        }
        for one in gathered(firings_of(bundle, effects, world, agent), bundle)
    ]


def firing_lines(firings: list[dict[str, Any]]) -> list[str]:
    lines = ["", "Triggers"] if firings else []
    for one in firings:
        lines.append(f"  {one['id']}{' (observing)' if one['observing'] else ''}  {one['source']}")
        said = {"runs": shlex.join(one["run"]), "is not run": one["refusal"], "tells": one["tell"]}
        lines += [f"    {verb}: {text}" for verb, text in said.items() if text]
    return lines
