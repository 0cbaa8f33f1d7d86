"""What `adjust all` makes of the evaluator's own checks."""

from __future__ import annotations

from construct_evaluator.bundle.dates import as_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.world import World


def adjust_check(finding: Finding, bundle: Bundle, world: World) -> Finding:
    """Changes the finding, and returns it. A check that only warns is never made stricter."""
    checks = as_of(bundle.section("checks") or {}, world.today()) or {}
    if checks.get("observe"):
        finding.withheld, finding.verdict = finding.verdict, "pass"
    elif finding.verdict != "warn":
        finding.verdict = checks.get("verdict", finding.verdict)
    return finding
