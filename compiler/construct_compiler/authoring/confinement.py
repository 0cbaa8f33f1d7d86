"""Which rules the kernel holds for a confined command, and which are only checked afterwards."""

from typing import Any

from construct_evaluator.confine.judging.by_products import ByProducts
from construct_evaluator.confine.judging.rules import PRIVATE_STATE, Held, HeldPolicy, how_held, lines_of
from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import FILE_EFFECTS, Actor
from construct_evaluator.model.findings import Finding
from construct_evaluator.state.disk import LiveWorld

KERNEL, AFTERWARDS, UNSEEN = "kernel", "afterwards", "unseen"
IN_WORDS = {
    KERNEL: "the kernel refuses this under `construct exec`",
    AFTERWARDS: "only checked afterwards",
    UNSEEN: "not seen",
}
_WITHIN_REACH = (*FILE_EFFECTS, "fetch")


def in_a_script(finding: Finding, world: LiveWorld, agent: str | None) -> str | None:
    """What becomes of the same action if a script does it. None for what is no file or fetch."""
    effect = finding.effect
    if effect.kind not in _WITHIN_REACH or finding.kind not in ("gate", "fence"):
        return None
    held = Held(world.bundle, agent, world.today())
    if effect.kind == "fetch":
        return KERNEL if any(rule["id"] == finding.rule for rule in held.rules_on("fetch")) else UNSEEN
    if finding.rule == PRIVATE_STATE and held.has_gate(PRIVATE_STATE):
        return KERNEL
    path, is_inside = effect.facts.get("absolute"), effect.facts.get("zone") == "project"
    if not isinstance(path, str):
        return None
    if is_inside:
        is_fenced = not ByProducts(held.tools, world).includes(path, world.kind(path) == "folder")
    else:
        is_fenced = effect.kind == "write"
    policy: Any = HeldPolicy(world.bundle, named_only=not is_fenced)
    findings = decide(policy, [effect], world, Actor(agent)).findings
    if any(one.rule == finding.rule and one.verdict == "deny" for one in findings):
        return KERNEL
    return AFTERWARDS if effect.kind == "write" and is_inside else UNSEEN


def rules_on_scripts(bundle: dict[str, Any], today: str) -> list[dict[str, str]]:
    """Each gate and fence with a line on files or fetches, and how much of it the kernel holds."""
    return [
        {"id": rule["id"], "kind": kind, "effect": effect, "held": _held(rule, effect, today)}
        for kind in ("fence", "gate")
        for rule in bundle[f"{kind}s"]
        for effect in _WITHIN_REACH
        if any(line["effect"] == effect for line in lines_of(rule))
    ]


def _held(rule: dict[str, Any], effect: str, today: str) -> str:
    return how_held(rule, effect, today) or (AFTERWARDS if effect == "write" else UNSEEN)
