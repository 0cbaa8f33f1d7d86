"""Emits rules: as rule files where a host has them, and else into the block of its instruction file."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from construct_compiler.corpus.model import Rule
from construct_compiler.corpus.precedence import precedence_note
from construct_compiler.emit.emission import Emission, adopted_places, first_places
from construct_compiler.emit.gaps import Gap
from construct_compiler.emit.instructions import (
    SHARED_FILE,
    Reading,
    adopted_files,
    instruction_place,
    plan_reading,
)
from construct_compiler.emit.layout import render
from construct_compiler.emit.placement import choose
from construct_compiler.hosts.targets import Place, Target, nested_place, target
from construct_compiler.outputs import Block, Item
from construct_evaluator.globs import expand_braces


@dataclass
class _Page:
    """What goes into one instruction file: texts, then (condition, text) and (condition, path)."""

    always: list[str] = field(default_factory=list)
    sections: list[tuple[str, str]] = field(default_factory=list)
    pointers: list[tuple[str, str]] = field(default_factory=list)


def emit_rules(emission: Emission, rules: list[Rule]) -> None:
    reading = plan_reading(emission, [rule for rule in rules if rule.tier != "user"])
    # Each host's file is always there, or the host would fall back on another's.
    pages = defaultdict(_Page, {host.instructions.file: _Page() for host in emission.hosts})
    roots = list(pages)
    for rule in rules:
        _place(emission, rule, reading, pages)
    for name in reading.mirrors:
        pages[name] = pages[SHARED_FILE]
    for path, page in pages.items():
        include = dict(reading.includes).get(path)
        text = render("instructions.j2", include=include, notice=path in roots, **vars(page))
        emission.outputs.append(Block(path, text.rstrip("\n") + "\n"))
        for host in emission.hosts:
            if path == host.instructions.file and 0 < host.instructions.limit < len(text.encode()):
                emission.gaps.report(Gap.TOO_LONG, host, path)


def _place(emission: Emission, rule: Rule, reading: Reading, pages: dict[str, _Page]) -> None:
    hosts, adopted = emission.hosts_for(rule), adopted_places(rule)
    conditional = bool(rule.globs) or rule.on_request
    folders = tuple(place for place in first_places(hosts, "rule") if _can_hold(target(place.host), rule))
    files: tuple[Place, ...] = ()
    if rule.tier != "user" and not conditional:
        names = (host.instructions.file for host in hosts if host.instructions.nested or not rule.folder)
        if not rule.folder:
            names = (SHARED_FILE if name in reading.mirrors else name for name in names)
        files = tuple(dict.fromkeys(map(instruction_place, names)))
        adopted |= adopted_files(rule)
    loads = reading.loads_nested if rule.folder else reading.loads
    placement = choose("rule", hosts, (*files, *folders), tuple(adopted), loads)
    emission.report_twice(rule, placement)
    note = precedence_note(rule.precedence, rule.overrides)
    body = f"{rule.body.rstrip()}\n\n{note.strip()}\n" if note else rule.body
    # A project is likely to have a `tests.md` of its own.
    file_name = f"construct-{rule.id}" if rule.tier == "builtin" else rule.id
    copies = []
    for place in placement.places:
        if place.kind == "instructions":
            pages[f"{rule.folder}/{place.path}".lstrip("/")].always.append(body)
        else:
            copies.append(adopted.get(place) or emission.free_path(rule, place, file_name))
            _write_file(emission, rule, place, copies[-1], body)
    if rule.tier == "user":
        for host in placement.missed:
            emission.gaps.report(Gap.NO_LOCAL_FILE, host, rule.id)
        return
    if rule.on_request and rule.tier == "project":
        copies.append(rule.span.path)
    for name in reading.files_for(placement.missed):
        # The text itself, unless a host that has its own copy would read it here again.
        shared = any(host not in placement.missed for host in reading.readers(name))
        if copies and (shared or rule.on_request):
            pages[name].pointers.append((_condition(rule), copies[0]))
        else:
            pages[name].sections.append((_condition(rule), body))


def _can_hold(host: Target, rule: Rule) -> bool:
    if rule.on_request:
        return host.rule.on_request
    if rule.globs or rule.folder:
        return bool(host.rule.globs_key)
    # A folder that must be listed in the settings is the last resort.
    return not host.settings.instructions_key or rule.tier == "user"


def _globs(rule: Rule) -> list[str]:
    if not rule.folder:
        return list(rule.globs)
    return [f"{rule.folder}/{glob.removeprefix('./')}" for glob in rule.globs or ["**"]]


def _condition(rule: Rule) -> str:
    if rule.on_request:
        return " ".join(rule.description.split()).rstrip(".") or rule.id
    return "When working on " + ", ".join(f"`{glob}`" for glob in _globs(rule))


def _write_file(emission: Emission, rule: Rule, place: Place, path: str, body: str) -> None:
    host = target(place.host)
    # In a package's own host folder, globs start at the package.
    form, globs = host.rule, list(rule.globs) if nested_place(path) else _globs(rule)
    fields: dict[str, Any] = {"description": rule.description} if "description" in host.keys["rule"] else {}
    if globs and form.joined:
        # The host splits at every comma, also inside braces.
        at_home = host.dialect == rule.written_for
        globs = globs if at_home else [one for glob in globs for one in expand_braces(glob)]
        fields[form.globs_key] = ",".join(globs)
    elif globs and form.globs_key:
        fields[form.globs_key] = globs
    fields |= form.otherwise if globs or rule.on_request else form.always
    emission.write(rule, place, path, fields | rule.native.get(host.dialect, {}), body)
    if key := host.settings.instructions_key:
        local = rule.tier == "user"
        settings = host.settings.local_file if local else host.settings.files[0]
        emission.outputs.append(Item(emission.settings_file(host, settings, local), (key,), path, local))
