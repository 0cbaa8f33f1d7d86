"""Checks what a trigger runs and tells, and lowers that to the bundle's form.

Here a plain string fills in `{path}` and its like, as the `run` line of a fact does.
"""

import re
from typing import Any

from construct_compiler.base.diagnostics import Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.conditions import as_written, lower_text, text_of
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.checking.scope import Scope
from construct_compiler.source.language.checking.templates import joined
from construct_compiler.source.language.lowered import nodes_of_rule
from construct_compiler.source.language.vocabulary import facts
from construct_compiler.source.records.scripts import AS_CODE, code_at
from construct_evaluator.model.firings import EVERY_PATH, MAX_SECONDS
from construct_evaluator.model.texts import as_text

_AFTER_A_CALL = ("write", "read", "run", "fetch", "call", "commit", "push")
_MARKS = ("path", "absolute", "name", "branch")
# Braces after `$`, `@`, `%` or `^` belong to a shell, git or curl.
_MARK = re.compile(r"(?<![$@%^{])\{([A-Za-z_][\w-]*(?:\(.*?\))?)\}")
_MEANT = {
    **dict.fromkeys(("file", "filename", "file_path", "filepath"), "did you mean `{path}`?"),
    "files": "did you mean `{paths}`?",
    **dict.fromkeys(("dir", "folder", "parent"), "write `parent(path)`"),
    "stem": "write `stem(path)`",
    "paths": 'give `"{paths}"` a string of its own, in the `run` line of a trigger on `write` or `read`',
}
# Groups of facts that a path answers, and those among them that ask how the file was before the write.
_NEED_NO_TEXT = ("actors", "text", "files", "derived", "git")
_LOOK_BACK = ("exists", "text_of")
_SHELL_WORDS = ("|", "||", "&&", ">", ">>", "2>&1")


def lower_actions(trigger: model.Trigger, scope: Scope) -> dict[str, Any]:
    for line in trigger.on:
        if line.effect.text in scope.effects and line.effect.text not in _AFTER_A_CALL:
            message = f"a trigger follows a tool call, and `{line.effect.text}` is none"
            scope.fail("wrong-effect", message, line.effect.span, "use a gate with `warn`")
    if trigger.on_unknown:
        advice = "remove it: a trigger fires only if its condition is true"
        scope.fail("syntax", "a trigger has no `unknown` line", trigger.on_unknown.span, advice)
    lowered: dict[str, Any] = {}
    if trigger.program:
        # As it is written, for those who list rules.
        lowered["message"] = " ".join(map(_shown, trigger.program))
        lowered["run"] = _program(trigger.program, scope)
    if isinstance(trigger.tell, model.Word):
        lowered["filled"] = {"tell": _marked(trigger.tell.text, trigger.tell.span, scope)}
    elif trigger.tell:
        lowered["filled"] = {"tell": lower_text(trigger.tell, "`tell`", scope)}
    if trigger.tell and not trigger.program:
        lowered["message"] = as_written(trigger.tell)
    if timeout := trigger.timeout:
        lowered["timeout"] = seconds = timeout.value
        if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_SECONDS:
            message = f"`timeout` is more than 0 and at most {MAX_SECONDS} seconds"
            advice = "the agent waits for a trigger. For a longer check, use `passed` in a gate on `stop`"
            scope.fail("bad-timeout", message, timeout.span, advice)
    return lowered


def needs_of(trigger: dict[str, Any]) -> dict[str, bool]:
    """`texts`: the hook must keep what files held before. `removals`: it fires where no file is left, too."""
    named = {node[1] for node in nodes_of_rule(trigger) if node[0] in ("fact", "call")}
    needs = {
        "texts": any(facts()[name].group not in _NEED_NO_TEXT or name in _LOOK_BACK for name in named),
        "removals": "action" in named or "run" not in trigger,
    }
    return {name: True for name, is_needed in needs.items() if is_needed}


def _program(written: list[model.Expr], scope: Scope) -> list[list[Any]]:
    words: list[tuple[list[Any], Span]] = []
    for expr in written:
        node = lower_text(expr, "`run`", scope)
        if node[0] != "const" or isinstance(expr, model.Template):
            words.append((node, expr.span))
            continue
        words += [(_word(as_text(one), expr.span, scope), expr.span) for one in as_list(node[1])]
    texts = [node[1] if node[0] == "const" else "" for node, _ in words]
    code = code_at(texts)
    for at, (node, span) in enumerate(words):
        if at == 0 and (" " in _fixed_text(node) and "/" not in _fixed_text(node).split(" ")[0]):
            advice = 'no shell splits it: give each word its own string, as in `"ruff", "check", "{path}"`'
            scope.fail("bad-program", "this is a command line, and not a program", span, advice)
        elif at in code and node[0] != "const":
            scope.fail("value-as-code", "a value here would be run as code", span, AS_CODE)
        elif texts[at] in _SHELL_WORDS:
            message = f"no shell is involved, so `{texts[at]}` is a plain argument"
            scope.warn("doubtful-pattern", message, span, "write two triggers, or run a script")
    if not words or words[0][0] == ["const", ""]:
        scope.fail("bad-program", "this names no program", written[0].span, "name one first")
    return [node for node, _ in words]


def _shown(word: model.Expr) -> str:
    if isinstance(word, model.Template):
        return as_written(word)
    return as_text(word.value) if isinstance(word, model.Constant) else f"{{{text_of(word)}}}"


def _fixed_text(node: list[Any]) -> str:
    parts = node[1:] if node[0] == "join" else [node]
    return "".join(part[1] for part in parts if part[0] == "const")


def _word(text: str, span: Span, scope: Scope) -> list[Any]:
    is_on_files = set(scope.effects) <= {"read", "write"}
    return [EVERY_PATH] if text == "{paths}" and is_on_files else _marked(text, span, scope)


def _marked(text: str, span: Span, scope: Scope) -> list[Any]:
    parts: list[str | list[Any]] = []
    for at, piece in enumerate(_MARK.split(text)):
        if at % 2 == 0:
            parts.append(piece)
        elif piece in _MARKS:
            parts.append(lower_text(model.Reference(span, piece), "a template", scope))
        else:
            advice = _MEANT.get(piece) or suggest(piece, _MARKS)
            advice = (
                advice or f'for a value write `f"{{{piece}}}"`, and for plain braces `f"{{{{{piece}}}}}"`'
            )
            scope.fail("bad-template", f"`{{{piece}}}` would not be filled in", span, advice)
            parts.append(piece)
    return joined([part for part in parts if part])
