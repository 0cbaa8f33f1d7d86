"""What the working policy says of one action, and why."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from construct_compiler.analysis.testing.actions import effects_of
from construct_compiler.analysis.testing.fired_triggers import would_fire
from construct_compiler.analysis.testing.supposed_past import SupposedWorld
from construct_compiler.authoring.confinement import in_a_script
from construct_compiler.authoring.known_names import check_known
from construct_compiler.base.diagnostics import Diagnostic, Failure
from construct_compiler.base.project import Project
from construct_compiler.output.sync.stamp import current_bundle
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import NEED_SUBJECTS, SUBJECTS, Actor, Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.system import jsonio


def explain(
    project: Project,
    kind: str,
    subject: str | None,
    text: str | None,
    agent: str | None,
    cwd: Path,
    after: Sequence[tuple[str, str]] = (),
    tool_input: Any = None,
) -> dict[str, Any]:
    """A report with `verdict`, `effects`, `rules` and `triggers`, in which secrets are redacted."""
    if subject is None and kind in (*NEED_SUBJECTS, "dispatch"):
        message = f"`{kind}` needs its {SUBJECTS[kind]}"
        raise Failure(Diagnostic("usage", message, help="see `construct explain --help`"))
    bundle = current_bundle(project)
    if agent:
        _check_specialist(agent, bundle)
    folder = str(cwd.resolve())
    world = (SupposedWorld if after else LiveWorld)(str(project.root), bundle, folder)
    if isinstance(world, SupposedWorld):
        world.suppose(after, bundle, folder, agent)
    if tool_input is not None:
        world.given["arguments"] = tool_input
    effects = effects_of(kind, subject, text, folder, world, bundle)
    decision = decide(bundle, effects, world, Actor(agent))
    report = {
        "verdict": decision.verdict,
        "agent": agent,
        "effects": list(map(_described, effects)),
        "rules": [{**one.as_json(), "inScript": in_a_script(one, world, agent)} for one in decision.findings],
        # A denied call never happens, so nothing follows it.
        "triggers": [] if decision.verdict == "deny" else would_fire(bundle, effects, world, agent),
    }
    redactor = bundle.redactor(subject or "")
    return redactor.document(jsonio.loads(jsonio.dumps(report)), keys=False)  # type: ignore[no-any-return]


def _check_specialist(agent: str, bundle: Bundle) -> None:
    """A misspelt name has no fence, so the answer would be a misleading pass."""
    known = [one["id"] for one in bundle.section("specialists")]
    if bundle.specialist_id(agent) not in known and not bundle.fences(agent) and not bundle.contracts(agent):
        check_known("specialist", [agent], known, "see `construct specialist list`", "active specialist")


def _described(effect: Effect) -> dict[str, Any]:
    facts, subject = effect.facts, effect.subject
    notes: list[str] = [facts["action"]] if "action" in facts else []
    notes += {"tree": ["all in it"], "some": ["some files in it"]}.get(facts.get("extent", ""), [])
    notes += [f"named {', '.join(facts['names'])}"] if facts.get("names") else []
    notes += [flag for flag in ("forced", "deleted") if facts.get(flag) is True]
    shown = f"unknown: {subject.what}" if isinstance(subject, Unknown) else subject
    return {"kind": effect.kind, SUBJECTS[effect.kind] or "subject": shown, "subject": shown, "notes": notes}
