"""`+=`, `adjust` and templates, across tiers."""

import copy
import json
import random

import pytest

from construct_compiler.analysis.testing.trials import Deed, Trial
from construct_evaluator.bundle.patches import patch_between, patched
from construct_evaluator.bundle.policy import Bundle
from tests.support.policy import diagnostics_of, document_of

BUILTIN = """
let kept = ["a"]
final let sealed = ["s"]
gate soft { on write kept deny "No." }
final gate firm { on write "f" ask "No." }
final gate firm-list { on read kept deny "No." }
"""
WHY = 'because "Why."'


def verdict(text, path, kind="write", agent=None, date=None, **tiers):
    bundle = Bundle(document_of(text, builtin=BUILTIN, **tiers))
    return Trial(Deed(kind, path), agent, date=date).judged(bundle).verdict


def test_a_list_grows_for_all_but_final_rules():
    text = 'let kept += ["b"]\nlet kept += "c"'
    assert [verdict(text, path) for path in "abcd"] == ["deny", "deny", "deny", "pass"]
    assert [verdict(text, path, "read") for path in "ab"] == ["deny", "pass"]
    assert verdict('let own += ["y"]\nlet own = ["x"]\ngate g { on write own deny "No." }', "y") == "deny"


@pytest.mark.parametrize(
    ("lines", "soft", "firm"),
    [
        (["soft to warn"], "warn", "ask"),
        (["soft to observe"], "pass", "ask"),
        (["firm to deny"], "deny", "deny"),
        (["all to observe"], "pass", "ask"),
        (["all to observe", "soft to ask"], "ask", "ask"),
        (["soft to ask", "all to observe"], "ask", "ask"),
    ],
)
def test_the_closest_adjustment_holds_and_none_loosens_a_final_rule(lines, soft, firm):
    text = "\n".join(f"adjust {line} {WHY}" for line in lines)
    assert (verdict(text, "a"), verdict(text, "f")) == (soft, firm)


def test_an_adjustment_ends_by_itself():
    text = f"adjust all to warn {WHY}\nadjust soft to observe {WHY} until 2030-06-01"
    assert [verdict(text, "a", date=day) for day in ("2030-06-01", "2030-06-02")] == ["pass", "warn"]


def test_a_fence_is_adjusted_whole():
    text = f'fence w for cx-writer {{ allow write "docs/**" deny write "docs/x" }}\nadjust w to ask {WHY}'
    found = [verdict(text, path, agent="cx-writer") for path in ("docs/a", "docs/x", "src/a")]
    assert found == ["pass", "ask", "ask"]


def test_observing_covers_constructs_own_checks_but_not_its_limits():
    text = f"adjust all to observe {WHY}"
    assert [verdict(one, "echo 'open", "run") for one in ("", text)] == ["ask", "pass"]
    assert verdict(text, "$(echo " * 200 + ")" * 200, "run") == "deny"


@pytest.mark.parametrize(
    ("text", "user", "code", "underlined"),
    [
        ('let kep += ["b"]', "", "unknown-name", "kep"),
        ('let sealed += ["b"]', "", "final-replaced", "sealed"),
        ("let n = 1\nlet n += [2]", "", "type-mismatch", "[2]"),
        (f"adjust firm to warn {WHY}", "", "final-adjusted", "warn"),
        (f"adjust sof to warn {WHY}", "", "unknown-name", "sof"),
        (f"adjust soft to allow {WHY}", "", "unknown-value", "allow"),
        ("adjust soft to warn", "", "incomplete-rule", "soft"),
        ("", f"adjust soft to warn {WHY}", "user-tier-loosens", f"adjust soft to warn {WHY}"),
        ('gate g { on write deny f"{pth}" }', "", "unknown-fact", "pth"),
        ('gate g { on write when exists("{path}.bak") deny "No." }', "", "unfilled-braces", '"{path}.bak"'),
        ('trigger t { on write run "ruff check {path}" }', "", "bad-program", '"ruff check {path}"'),
        ('trigger t { on write run "sh", "-c", "x {path}" }', "", "value-as-code", '"x {path}"'),
        ('trigger t { on write run "x", "{file}" }', "", "bad-template", '"{file}"'),
        ('trigger t { on stop run "x" }', "", "wrong-effect", "stop"),
        ('trigger t { on write run "x" timeout 60 }', "", "bad-timeout", "60"),
        ('fact f { run "x", "{path}" }\ngate g { on push when f deny "No." }', "", "wrong-effect", "f"),
        ('fact f(a) { run "x", "{a}" }\ngate g { on push when f deny "No." }', "", "wrong-arguments", "f"),
    ],
)
def test_a_mistake_is_named(text, user, code, underlined):
    found = diagnostics_of(text, builtin=BUILTIN, user=user)
    assert [(one.code, one.span.text) for one in found] == [(code, underlined)]


def test_a_reason_and_a_hint_are_filled_in_with_secrets_hidden():
    text = 'gate g { on run "npm" deny f"Not {program}." hint f"Run `p{command}` {{now}}." }'
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    said = Trial(Deed("run", f"npm i --token {token}")).judged(Bundle(document_of(text))).text()
    assert "Not npm." in said and "Run `pnpm i --token" in said and "{now}" in said and token not in said


def test_a_patch_rebuilds_any_change():
    chance = random.Random(1)

    def value(depth):
        kind = chance.randrange(4 if depth else 2)
        if kind < 2:
            return chance.choice([1, True, None, "a", "b"])
        if kind == 2:
            return [value(depth - 1) for _ in range(chance.randrange(4))]
        return {key: value(depth - 1) for key in chance.sample(["a", "b/c", "0"], chance.randrange(3))}

    for _ in range(2000):
        old, new = {"k": value(3)}, {"k": value(3), "more": value(1)}
        kept = copy.deepcopy(old)
        rebuilt = patched(old, json.loads(json.dumps(patch_between(old, new))))
        assert json.dumps(rebuilt, sort_keys=True) == json.dumps(new, sort_keys=True)
        assert old == kept


def test_a_projects_name_hides_a_newer_fact_from_its_own_rules_alone():
    builtin = 'gate theirs { on write "a" when not tracked deny "No." }'
    text = 'let tracked = ["b"]\ngate ours { on write when path in tracked ask "Sure?" }'
    bundle = Bundle(document_of(text, builtin=builtin))
    assert [Trial(Deed("write", path), None).judged(bundle).verdict for path in "abc"] == [
        "deny",
        "ask",
        "pass",
    ]
    assert [one.severity for one in diagnostics_of(text)] == ["warning"]
    assert [one.severity for one in diagnostics_of('let path = ["b"]')] == ["error"]
