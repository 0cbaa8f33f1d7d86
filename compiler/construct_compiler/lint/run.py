"""One run of the linter, from paths to diagnostics."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from construct_compiler.diagnostics import Diagnostic, Severity, Source, file_span
from construct_compiler.lint.corpus import Corpus, shown
from construct_compiler.lint.gather import gather
from construct_compiler.lint.model import Edit, Entry, Finding
from construct_compiler.lint.policy import lint_policy, syntax_errors
from construct_compiler.lint.reading import Job, Unreadable, analyse_texts, normalised, read_text
from construct_compiler.lint.registry import all_rules, rules_with
from construct_compiler.lint.roles import Roles, top_of
from construct_compiler.lint.rules.secret import redact
from construct_compiler.lint.settings import Settings, load_settings
from construct_compiler.lint.suppress import silenced
from construct_compiler.lint.tree import Tree, host_roots
from construct_compiler.project import nearest_project
from construct_evaluator.world import below


class Report:
    def __init__(self, files: int = 0) -> None:
        self.files = files
        self.diagnostics: list[Diagnostic] = []
        self.fixes: dict[Diagnostic, tuple[Edit, ...]] = {}
        self.fixed = 0
        self.baselined = 0


def lint(paths: list[str], settings: Settings) -> Report:
    starts = list(dict.fromkeys(map(os.path.abspath, paths)))
    tree = Tree()
    chosen, everything = gather(starts, tree, settings)
    corpus = Corpus(everything, tree, settings)
    report = Report(files=len(chosen))
    for entry in chosen:
        # What is wrong with a generated file is reported once, on its source.
        if entry.generated != "intact" and (found := list(_findings(entry, corpus))):
            _add(report, _source(entry.path), found)
    report.diagnostics += _unlisted(tree, starts)
    report.diagnostics += _policy_diagnostics(chosen, settings, report.diagnostics)
    _apply_settings(report, settings)
    return report


def lint_text(path: str, text: str) -> list[Diagnostic]:
    """For an editor: the findings on a file's unsaved text, without comparing it with other files."""
    folder, name = os.path.split(path := os.path.abspath(path))
    tree = Tree()
    settings = load_settings(nearest_project(Path(folder)), folder)
    role = Roles(top_of(folder, tree), tree).of(folder, name)
    if role is None or settings.excludes(path):
        return []
    *_, findings = analyse_texts([(Job(path, role), text)])[path]
    report = Report()
    _add(report, Source(path, normalised(text)), [(code, Finding(*values)) for code, *values in findings])
    _apply_settings(report, settings)
    return report.diagnostics


def _policy_diagnostics(
    chosen: list[Entry], settings: Settings, reported: list[Diagnostic]
) -> list[Diagnostic]:
    """The project is compiled when its config or one of its policy files is among those linted."""
    own = {entry.path for entry in chosen if settings.is_compiled(entry.path)}
    loose = [entry.path for entry in chosen if entry.role.kind == "policy" and entry.path not in own]
    found = [one for path in loose for one in syntax_errors(path)]
    found += lint_policy(settings.root, reported) if own else ()
    with_secret = {one.span.path for one in reported if one.span and one.code == "secret"}
    return [_without_secret(one) if one.span and one.span.path in with_secret else one for one in found]


def _without_secret(diagnostic: Diagnostic) -> Diagnostic:
    """Another rule's finding may quote the line that holds a secret."""
    advice = diagnostic.help and redact(diagnostic.help)
    return replace(diagnostic, message=redact(diagnostic.message), help=advice, hide_text=True)


def _findings(entry: Entry, corpus: Corpus) -> Iterator[tuple[str, Finding]]:
    for code, *values in entry.findings:
        yield code, Finding(*values)
    for code, rule in rules_with("relate", entry.role.kind):
        if code in entry.notes or not hasattr(rule, "collect"):
            for finding in rule.relate(entry, entry.notes.get(code), corpus):
                yield code, finding


def _source(path: str) -> Source:
    try:
        return Source(shown(path), normalised(read_text(path)))
    except Unreadable:
        return Source(shown(path), "")


def _add(report: Report, source: Source, found: list[tuple[str, Finding]]) -> None:
    has_secret = any(code == "secret" for code, _ in found)
    for code, (message, at, advice, severity, fix) in found:
        severity = severity or all_rules()[code].SEVERITY
        diagnostic = Diagnostic(code, message, source.span(*at), advice, severity, hide_text=at[0] == at[1])
        diagnostic = _without_secret(diagnostic) if has_secret else diagnostic
        report.diagnostics.append(diagnostic)
        if fix:
            report.fixes[diagnostic] = fix


def _unlisted(tree: Tree, starts: list[str]) -> Iterator[Diagnostic]:
    for folder, reason in tree.unlisted.items():
        is_hosts = not host_roots().isdisjoint(folder.split("/"))
        if folder in starts or (is_hosts and any(below(start, folder) for start in starts)):
            message = f"the folder cannot be read: {reason}"
            yield Diagnostic("unreadable-file", message, file_span(shown(folder)), "check its permissions")


def _apply_settings(report: Report, settings: Settings) -> None:
    covered: dict[Source, set[tuple[str, int]]] = {}
    kept, fixes = [], {}
    for diagnostic in dict.fromkeys(report.diagnostics):
        level, span = settings.severity.get(diagnostic.code, diagnostic.severity), diagnostic.span
        if span and span.source not in covered:
            covered[span.source] = silenced(span.source)
        lines = covered[span.source] if span and diagnostic.code in all_rules() else None
        if level == "off" or (
            span and lines and lines & {(diagnostic.code, 0), (diagnostic.code, span.line)}
        ):
            continue
        kept.append(replace(diagnostic, severity=cast(Severity, level)))
        if diagnostic in report.fixes:
            fixes[kept[-1]] = report.fixes[diagnostic]
    kept.sort(key=lambda one: (one.span.path, one.span.start) if one.span else ("", 0))
    report.diagnostics, report.fixes = kept, fixes
