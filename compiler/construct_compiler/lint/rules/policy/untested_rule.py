"""A rule has no `test` line, and no scenario makes it fire."""

from dataclasses import replace

from construct_compiler.base.diagnostics import errors_in
from construct_compiler.lint.rule import Compilation, PolicyFinding, PolicyFindings, Rule


def check_policy(compilation: Compilation) -> PolicyFindings:
    rules = [
        one.rule for one in compilation.policy.checked if one.rule.tier == "project" and not one.rule.tests
    ]
    fired = _fired_in_scenarios(compilation) if rules else set()
    for rule in rules:
        if (rule.kind, rule.id) not in fired:
            advice = (
                "add a `test deny ...` line for what it stops, and a `test pass ...` line for what it allows"
            )
            if rule.kind == "trigger":
                advice = "add a `test fires ...` line for what it follows"
            yield PolicyFinding(f"the {rule.kind} `{rule.id}` has no test", rule.name.span, advice)


def _fired_in_scenarios(compilation: Compilation) -> set[tuple[str, str]]:
    from construct_compiler.analysis.testing.runner import Runner

    scenarios = [one for one in compilation.policy.scenarios if one.tier == "project"]
    if not scenarios or errors_in(compilation.diagnostics):
        return set()
    runner = Runner(replace(compilation, policy=replace(compilation.policy, checked=[], scenarios=scenarios)))
    list(runner.run())
    return runner.coverage.fired


RULE = Rule("warning", check_policy=check_policy)
