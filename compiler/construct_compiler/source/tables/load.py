"""Reads the data tables of each tier: `policy/tables/NAME.yaml` and `policy/tables/NAME/*.yaml`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from construct_compiler.base import resources
from construct_compiler.base.caching import precomputed, read_builtin
from construct_compiler.base.diagnostics import Diagnostic, Failure, Source, file_span, read_source
from construct_compiler.base.spelling import suggest
from construct_compiler.source.tables import services
from construct_compiler.source.tiers import Tier
from construct_evaluator.shell.commands.arguments import UNLISTED
from construct_evaluator.shell.commands.entries import find_entry

_SUFFIXES = (".yaml", ".yml")


def _files(policy: Path) -> Iterable[tuple[str, Path]]:
    folder = policy / "tables"
    for file in sorted(folder.rglob("*")):
        if file.suffix.lower() in _SUFFIXES:
            yield file.relative_to(folder).with_suffix("").parts[0], file


@cache
def _builtin_files() -> list[tuple[str, Path]]:
    return list(_files(resources.POLICY))


@cache
def builtin_table(name: str) -> dict[str, Any]:
    files = [file for table, file in _builtin_files() if table == name]
    table = {key: entry for file in files for key, entry in read_builtin(file).items()}
    if name == "commands":
        table |= precomputed("services", b"", lambda: services.compiled(builtin_table("services")))
    return services.by_program(table) if name == "services" else table


def load_tables(tiers: Iterable[Tier]) -> tuple[dict[str, dict[str, Any]], list[Diagnostic]]:
    """Every table, with the entries of each later tier replacing those of the same key.

    Those of `services` add to them instead, and that table ends up inside `commands`.
    """
    tables = {name: dict(builtin_table(name)) for name in dict(_builtin_files())}
    problems: list[Diagnostic] = []
    for tier in tiers:
        for name, file in _files(tier.policy) if tier.name != "builtin" else ():
            if name not in tables:
                advice = suggest(name, tables) or f"the tables are {', '.join(tables)}"
                message = f"there is no table `{name}`"
                problems.append(Diagnostic("unknown-table", message, file_span(tier.shown(file)), advice))
                continue
            try:
                entries = _checked_entries(name, read_source(file, tier.shown(file)), tables[name])
            except Failure as failure:
                problems += failure.diagnostics
                continue
            if name == "commands":
                tables["secrets"] |= take_secret_words(entries)
                entries |= parents_needed(entries, tables[name] | entries)
            if name == "services":
                tables[name] = services.joined(tables[name], services.by_program(entries))
            else:
                tables[name] |= entries
    if (taught := tables.pop("services")) != builtin_table("services"):
        tables["commands"] |= services.compiled(taught)
    return tables, problems


def take_secret_words(commands: dict[str, Any]) -> dict[str, Any]:
    """Moves `secret` out of entries of the `commands` table, and returns entries for this one.

    An entry that says nothing else is removed, so that what is known of its program stays as it was.
    """
    taken = {}
    for name in [name for name, entry in commands.items() if "secret" in entry]:
        taken[name] = {"secret": commands[name].pop("secret")}
        if not commands[name]:
            del commands[name]
    return taken


def parents_needed(names: Iterable[str], commands: dict[str, Any]) -> dict[str, Any]:
    """An entry such as `cargo xtask` is reached only if `cargo` has one that looks for subcommands."""
    parents = {}
    for words in map(str.split, names):
        for parent in (" ".join(words[:count]) for count in range(1, len(words))):
            found = find_entry(commands, [parent])
            if not (found and found[0].get("subcommands")):
                parents[parent] = commands.get(parent, UNLISTED) | {"subcommands": True}
    return parents


def _checked_entries(table: str, source: Source, earlier: dict[str, Any]) -> dict[str, Any]:
    import yaml  # Only a project's own tables need it.

    try:
        root = yaml.compose(source.text, yaml.CSafeLoader)
        entries = yaml.load(source.text, yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = f"this is not valid YAML: {getattr(error, 'problem', error)}"
        span = source.line_span(mark.line + 1 if mark else 1)
        raise Failure(Diagnostic("bad-table", message, span)) from None
    if not isinstance(entries, dict):
        message = "a table is a mapping of names to entries"
        raise Failure(Diagnostic("bad-table", message, source.line_span(1)))
    lines = {str(key.value): key.start_mark.line + 1 for key, _ in (root.value if root and entries else ())}
    names = {*earlier, *lines}
    problems = [
        Diagnostic("bad-table", f"in `{key}`, {fault}", source.line_span(lines.get(str(key), 1)))
        for key, entry in entries.items()
        for fault in _faults(table, str(key), entry, earlier) or _unknown_base(entry, names)
    ]
    if problems:
        raise Failure(*problems)
    return {str(key): entry for key, entry in entries.items()}


def _faults(table: str, key: str, entry: Any, earlier: dict[str, Any]) -> list[str]:
    from pydantic import TypeAdapter, ValidationError

    from construct_compiler.source.tables.entries import MODELS, service_model

    model = service_model(key, earlier) if table == "services" else MODELS.get(table, Any)
    if model is None:
        advice = suggest(key, earlier) or "a program's name has no `/`"
        return [f"there is no such part of the table; {advice}"]
    try:
        TypeAdapter(model).validate_python(entry)
    except ValidationError as error:
        return [f"`{'.'.join(map(str, one['loc']))}`: {one['msg'].lower()}" for one in error.errors()]
    return services.unknown_areas(entry, earlier) if table == "services" else []


def _unknown_base(entry: Any, names: set[str]) -> list[str]:
    base = entry.get("like") if isinstance(entry, dict) else None
    if not base or base in names:
        return []
    return [f"`like`: there is no entry `{base}`" + (f"; {hint}" if (hint := suggest(base, names)) else "")]
