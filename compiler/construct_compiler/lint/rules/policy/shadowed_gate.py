"""Whenever a gate fires, other gates of the project say at least as much."""

from construct_compiler.base.diagnostics import listed
from construct_compiler.lint.rule import Compilation, PolicyFinding, PolicyFindings, Rule


def check_policy(compilation: Compilation) -> PolicyFindings:
    if sum(gate.tier == "project" for gate in compilation.policy.gates) < 2:
        return
    from construct_compiler.analysis.solver.useless_gates import own_gates, shadowed_by

    # While a gate is adjusted, one that it shadows may be needed.
    adjusted = {one.rule for one in compilation.policy.checked if one.lowered is not one.unadjusted}
    gates, bundle = [one for one in own_gates(compilation) if one[0] not in adjusted], compilation.loaded()
    peers = {rule.id: rule for _, rule in gates}
    for gate, rule in reversed(gates):
        shadows = shadowed_by(rule, peers, bundle)
        # Of two gates that shadow each other, one is needed.
        if shadows:
            del peers[rule.id]
        # A plain copy has a rule of its own.
        if shadows and not any(one.meaning == rule.meaning for one in shadows):
            others = listed([one.id for one in shadows])
            message = f"`{gate.id}` is shadowed by {others}, and never changes a verdict"
            advice = "remove it, or exempt its cases in the other gate with `unless`"
            yield PolicyFinding(message, gate.name.span, advice)


RULE = Rule("warning", check_policy=check_policy)
