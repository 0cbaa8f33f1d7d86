"""A `disable` or an `adjust` is past its date, so the rule is in force again as it was."""

from datetime import date

from construct_compiler.lint.rule import Compilation, PolicyFinding, PolicyFindings, Rule


def check_policy(compilation: Compilation) -> PolicyFindings:
    policy = compilation.policy
    for exceptions, done in ((policy.disables, "disabled"), (policy.adjustments, "adjusted")):
        for one in exceptions:
            if one.until and one.until < date.today():
                message = f"`{one.id}` was {done} until {one.until}, and is in force again"
                yield PolicyFinding(message, one.span, "remove this line, or set a new date")


RULE = Rule("warning", check_policy=check_policy)
