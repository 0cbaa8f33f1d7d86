"""What a write or a commit puts there. Of secrets, only those that the change adds count."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.content.secrets.scanner import Secret
    from construct_evaluator.decision.facts.protocol import FactScope

# A key's opening line and headers may stay while its body is replaced.
_KEY_HEADER_LINES = 8


def content(scope: FactScope) -> str | Unknown:
    """For a write that does not carry its text."""
    return "" if scope.effect.facts.get("action") in ("delete", "rename") else Unknown("the text written")


def added(scope: FactScope) -> str | Unknown:
    facts = scope.effect.facts
    if facts.get("action") == "mode" or facts.get("folder"):
        return ""
    after = scope.fact("content")
    if isinstance(after, Unknown) or not after or isinstance(facts["absolute"], Unknown):
        return after
    from construct_evaluator.content.changed_lines import lines_only_in

    return lines_only_in(after, text_before(scope))


def secrets(scope: FactScope) -> list[str] | Unknown:
    return _describe_secrets(scope, certain=True)


def likely_secrets(scope: FactScope) -> list[str] | Unknown:
    return _describe_secrets(scope, certain=False)


def text_before(scope: FactScope) -> str:
    """Empty where it cannot be told, so that all of the new text counts as added."""
    facts = scope.effect.facts
    if "old-content" in facts:
        return facts["old-content"]
    path = facts.get("absolute")
    return (scope.world.text(path) or "") if isinstance(path, str) else ""


def text_written(scope: FactScope) -> str | Unknown:
    """The commit message, or the file's whole text. Where that is unknown, as in an append, what is added."""
    if scope.effect.kind == "commit":
        return scope.fact("text")
    whole = scope.fact("content")
    return scope.fact("added") if isinstance(whole, Unknown) else whole


def place_of(scope: FactScope, line: int) -> str:
    """A line of `text_written`, in words for a message."""
    if scope.effect.kind == "commit":
        return f"line {line} of the message"
    path = scope.effect.facts["path"]
    if isinstance(path, Unknown) or isinstance(scope.fact("content"), Unknown):
        return f"line {line} of the new text"
    return f"{path}:{line}"


def _describe_secrets(scope: FactScope, certain: bool) -> list[str] | Unknown:
    found = scope.once(_added_secrets, scope)
    if isinstance(found, Unknown):
        return found
    return [
        f"{place_of(scope, secret.line)}: {secret.title}" for secret in found if secret.certain == certain
    ]


def _added_secrets(scope: FactScope) -> list[Secret] | Unknown:
    """A credential that the file already held is not added, even where its line is edited."""
    text = text_written(scope)
    if isinstance(text, Unknown) or not text:
        return text if isinstance(text, Unknown) else []
    from construct_evaluator.content.secrets.scanner import find

    table, before = scope.bundle.table("secrets"), text_before(scope)
    text = _near_new_lines(text, before) if before else text
    found = find(text, table)
    if not (found and before):
        return found
    held = {piece for secret in find(before, table) for piece in before[secret.start : secret.end].split()}
    return [secret for secret in found if not held.issuperset(text[secret.start : secret.end].split())]


def _near_new_lines(text: str, before: str) -> str:
    """`text` with every line emptied but the new ones and the few above them."""
    from construct_evaluator.content.changed_lines import differing_lines

    skipped, text, before = differing_lines(text, before, _KEY_HEADER_LINES)
    old, lines = set(before.split("\n")), text.split("\n")
    kept = [""] * len(lines)
    for number, line in enumerate(lines):
        if line not in old:
            start = max(number - _KEY_HEADER_LINES, 0)
            kept[start : number + 1] = lines[start : number + 1]
    return "\n" * skipped + "\n".join(kept)
