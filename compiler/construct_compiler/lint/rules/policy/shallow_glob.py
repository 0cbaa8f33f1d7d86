"""A prohibition such as `*.pem` holds only at the top of the project, and probably meant `**/*.pem`."""

import re
from typing import Any

from construct_compiler.lint.rule import Compilation, PolicyFinding, PolicyFindings, Rule


def check_policy(compilation: Compilation) -> PolicyFindings:
    for one in compilation.policy.checked:
        written = getattr(one.rule, "on", None) or getattr(one.rule, "lines", ())
        lowered = one.lowered.get("on") or one.lowered.get("lines", ())
        for trigger, line in zip(written if one.rule.tier == "project" else (), lowered, strict=False):
            if line["effect"] in ("read", "write") and line.get("verdict") != "allow":
                yield from _shallow(line["patterns"] or [], trigger)


def _shallow(globs: list[str], trigger: Any) -> PolicyFindings:
    for glob in globs:
        if re.fullmatch(r"\*[^*/][^/]*", glob) and f"**/{glob}" not in globs:
            span = next((one.span for one in trigger.patterns if glob in one.span.text), trigger.span)
            advice = f"write `**/{glob}` for every folder, or `./{glob}` if the top is meant"
            yield PolicyFinding(f"`{glob}` matches only at the top of the project", span, advice)


RULE = Rule("warning", check_policy=check_policy)
