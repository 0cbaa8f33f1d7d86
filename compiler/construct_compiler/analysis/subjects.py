"""What it takes for an event to match the patterns of an `on` line or a fence line."""

from collections.abc import Sequence

import z3

from construct_compiler.analysis.event import YES, Event, Truth, both, either, known
from construct_compiler.analysis.texts import Formula, Text
from construct_evaluator.effects import FILE_EFFECTS, SUBJECTS
from construct_evaluator.globs import expand_braces, is_literal, name_matches
from construct_evaluator.rules.triggers import split_url, tool_pattern


def matched(patterns: Sequence[str] | None, event: Event) -> Truth:
    if patterns is None:
        return known(YES)
    if event.kind in FILE_EFFECTS:
        return known(event.place.matches(patterns), event.place.unknown)
    if event.kind == "run":
        return either(_command(pattern.split(), event) for pattern in patterns)
    if event.kind == "fetch":
        return either(_url(*split_url(pattern), event) for pattern in patterns)
    spelling = {"call": tool_pattern, "dispatch": str.lower}.get(event.kind, str)
    # A condition sees a tool's name as the host gave it, and a pattern sees it respelt.
    subject = text_of(event, "respelt tool" if event.kind == "call" else SUBJECTS[event.kind])
    return either(known(subject.like([spelling(pattern)]), subject.unknown) for pattern in patterns)


def text_of(event: Event, name: str) -> Text:
    text: Text = event.value(("fact", name), "string").text
    return text


def _url(scheme: str, host: str, path: str, event: Event) -> Truth:
    parts = {"url scheme": scheme, "domain": host, "url path": path}
    fits = z3.And([text_of(event, name).like([pattern]) for name, pattern in parts.items() if pattern])
    return known(fits, text_of(event, "domain").unknown)


def _command(words: list[str], event: Event) -> Truth:
    operands = [word for word in words[1:] if not word.startswith("-")]
    parts = [known(event.program.like([words[0].rpartition("/")[2]]), event.program.unknown)]
    if operands[-1:] == ["$"]:
        operands.pop()
        parts.append(known(event.operands.count <= len(operands)))
    event.leading = max(event.leading, len(operands))
    parts.append(known(event.operands.count >= len(operands)))
    parts += [
        known(slot.text.like([word]), slot.text.unknown)
        for word, slot in zip(operands, event.operands.slots, strict=False)
    ]
    return both([*parts, *(has_option(word, event) for word in words[1:] if word.startswith("-"))])


def has_option(option: str, event: Event) -> Truth:
    present = z3.Or([_option(one, event) for one in expand_braces(option)])
    if option[1:].isalpha() and len(option) > 2:
        present = z3.Or(present, z3.And([_option(f"-{letter}", event) for letter in option[1:]]))
    return Truth(present, z3.Not(z3.Or(present, event.unknown_options)))


def _option(option: str, event: Event) -> Formula:
    if option not in event.options:
        new = z3.FreshBool()
        for other, old in event.options.items():
            if _gives(other, option):
                event.facts_of_life.append(z3.Implies(old, new))
            if _gives(option, other):
                event.facts_of_life.append(z3.Implies(new, old))
        event.options[option] = new
    return event.options[option]


def _gives(option: str, pattern: str) -> bool:
    return is_literal(option) and name_matches(pattern, option)
