"""What the kernel holds, against `decide` on random policies."""

from hypothesis import given, settings
from hypothesis import strategies as st

from construct_compiler.analysis.testing.actions import effects_of
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.confine.judging.rules import Held, HeldPolicy
from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import Actor
from construct_evaluator.model.world import World
from tests.support.policy import document_of

PATHS = ["a/x.py", "a/b/y.md", "b/x.py", "z.md", "/home/dev/notes"]
globs = st.lists(
    st.sampled_from(["a/**", "a/b", "**/*.py", "*.md", "b/x.py", "**", "~/notes"]), min_size=1, max_size=2
)
patterns = globs.map(lambda chosen: ", ".join(f'"{glob}"' for glob in chosen))
effects = st.sampled_from(["read", "write"])
conditions = st.sampled_from(["", "", 'when like(name, "x*")', 'unless like(name, "*.md")'])
gates = st.lists(
    st.tuples(effects, patterns, conditions, st.sampled_from(["deny", "deny", "ask", "warn"])), max_size=3
)
fence_lines = st.lists(
    st.tuples(st.sampled_from(["allow", "deny", "ask", "warn"]), effects, patterns), min_size=1, max_size=4
)


def policy_of(gates, lines):
    text = "".join(
        f'gate g{number} {{\non {effect} {listed}\n{condition}\n{verdict} "No."\n}}\n'
        for number, (effect, listed, condition, verdict) in enumerate(gates)
    )
    return Bundle(document_of(text + "fence f for cx-writer {\n" + "\n".join(map(" ".join, lines)) + "\n}\n"))


def denying(policy, kind, path, agent):
    world = World("/repo", "/home/dev")
    findings = decide(
        policy, effects_of(kind, path, None, "/repo", world, policy), world, Actor(agent)
    ).findings
    return {finding.rule for finding in findings if finding.verdict == "deny"}


@settings(max_examples=80)
@given(gates, fence_lines)
def test_it_denies_what_rules_with_no_condition_deny_and_never_more(gates, lines):
    bundle = policy_of(gates, lines)
    conditional = {f"g{number}" for number, gate in enumerate(gates) if gate[2]}
    for agent in (None, "cx-writer"):
        held = Held(bundle, agent, "2030-01-01")
        for kind in ("read", "write"):
            for path in PATHS:
                denied = denying(HeldPolicy(bundle), kind, path, agent)
                assert denied == denying(bundle, kind, path, agent) - conditional
                assert denied >= denying(HeldPolicy(bundle, named_only=True), kind, path, agent)
                # Or the call would never reach the supervisor.
                assert denied <= {rule["id"] for rule in held.rules_on(kind)}


def test_a_disabled_rule_is_held_again_after_its_last_day():
    gate = 'gate g {\non write "a/**"\ndeny "No."\n}\n'
    bundle = Bundle(document_of('disable g because "For now." until 2099-06-01', builtin=gate))
    assert [len(Held(bundle, None, day).lines) for day in ("2099-06-01", "2099-06-02")] == [0, 1]
