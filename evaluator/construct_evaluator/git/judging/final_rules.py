"""Finds the `final` rules that a change removes or weakens. Only a person's trailer accepts such a loss."""

from __future__ import annotations

from construct_evaluator.bundle.format import BUNDLE_PATH, BundleError
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.rules.final import as_it_was
from construct_evaluator.git.commits.projects import committed_document
from construct_evaluator.git.judging.commits import reasoned_waivers
from construct_evaluator.git.judging.strictness import holds_as_much
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.shell.commands.arguments import UNLISTED, Arguments
from construct_evaluator.system import jsonio
from construct_evaluator.system.git import GitError, answer
from construct_evaluator.system.layout import CONFIG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.git.judging.commits import Report
    from construct_evaluator.git.repository import Repository

    Document = dict[str, Any]

# Stands for the built-in final gates, where the whole policy goes and has none of its own.
POLICY_REMOVED = "policy-removed"
_FILES = (BUNDLE_PATH, CONFIG)
_KINDS = ("gate", "fence", "contract", "trigger")


def judge_losses(repository: Repository, base: str, head: str, report: Report) -> None:
    """Compares the ends of the range, since a merge can drop a rule without editing anything itself."""
    start = answer(repository.top, "merge-base", base, head) or base
    in_force = _final_rules({f"{kind}s": report.bundle.section(f"{kind}s") for kind in _KINDS})
    waived: dict[str, str] = {}
    for judged in report.judged:
        waived.update(reasoned_waivers(judged.message))
    for name, finding in losses(repository, start, head).items():
        if name in in_force or name == POLICY_REMOVED:
            finding.waiver = waived.get(finding.rule, "")
            if finding.waiver:
                finding.withheld, finding.verdict = finding.verdict, "pass"
            report.judged[-1].decision.findings.append(finding)


def losses(repository: Repository, start: str, end: str) -> dict[str, Finding]:
    """By kind and id. An empty `end` is the index."""
    had, has = ([_blob(repository, one, path) for path in _FILES] for one in (start, end))
    before = _document(repository, start) if had[0] and had != has else None
    if before is None:
        return {}
    rules = _final_rules(before)
    own = {name: rule for name, rule in rules.items() if not rule["source"].startswith("builtin:")}
    gone = [path for path, old, new in zip(_FILES, had, has) if old and not new]
    if gone:
        cause = f"removes {repository.prefix}{gone[0]}"
        lost = own or {POLICY_REMOVED: {"id": POLICY_REMOVED, "source": ""}}
        return {
            name: _finding(rule, f"{cause}, and the `final` rules with it") for name, rule in lost.items()
        }
    after = _document(repository, end)
    if after is None:
        cause = "leaves a bundle that cannot be read here, so the `final` rule may be lost"
        return {name: _finding(rule, cause) for name, rule in own.items()}
    kept = _final_rules(after)
    packs = _packs(repository, had[1]) - _packs(repository, has[1])
    found = {}
    # The built-in rules come and go with Construct's version.
    for name, rule in (rules if before["version"] == after["version"] else own).items():
        if name not in kept or rule["source"].partition(":")[0] in packs:
            found[name] = _finding(rule, f"removes the `final` {name.split()[0]}")
        elif name in own and not holds_as_much(kept[name], rule, _facts(after), _facts(before)):
            found[name] = _finding(rule, f"may weaken the `final` {name.split()[0]}")
        elif name in own and (entry := _changed_entry(name, before, after)):
            found[name] = _finding(rule, f"may weaken the `final` {name.split()[0]}, through {entry}")
    return found


def _finding(rule: Document, cause: str) -> Finding:
    return Finding(
        rule["id"], "rule", "deny", f"This change {cause}.", Effect("start"), source=rule["source"]
    )


def _final_rules(document: Document) -> dict[str, Document]:
    return {
        f"{kind} {rule['id']}": rule
        for kind in _KINDS
        for rule in document.get(f"{kind}s") or ()
        if rule.get("final")
    }


def _facts(document: Document) -> Any:
    return document.get("records", {}).get("fact", {})


def _changed_entry(rule: str, before: Document, after: Document) -> str | None:
    """A table's entry that the rule sees and that the change replaces, removes or hides behind a new one."""
    for document in (before, after):
        for name, own in document["tables"].get("own", {}).items():
            if rule in own["rules"]:
                old, new = _table_seen(rule, before, name), _table_seen(rule, after, name)
                for key in own["keys"]:
                    if old.get(key) != new.get(key) and not _only_teaches(name, key, new.get(key), old):
                        return f"`{key}` in the `{name}` table"
    return None


def _table_seen(rule: str, document: Document, name: str) -> Any:
    views = [view for view in document["tables"].get("final", {}).values() if rule in view["rules"]]
    return as_it_was(document["tables"].get(name, {}), views[0]["tables"].get(name, {}) if views else {})


def _only_teaches(table: str, key: str, entry: Any, old: Document) -> bool:
    """Whether an entry is new and hides no old one."""
    if key in old or "placeholders" in entry:
        return False
    # `python3.12` would take the place of `python`. A new subcommand hides nothing.
    return table != "commands" or " " in key or Arguments(old, [key]).entry is UNLISTED


def _blob(repository: Repository, revision: str, path: str) -> str:
    return answer(repository.top, "rev-parse", "--verify", "-q", f"{revision}:{repository.prefix}{path}")


def _document(repository: Repository, revision: str) -> Document | None:
    """None if it is damaged, or of a later release's format."""
    try:
        document: Document = committed_document(repository.top, revision, repository.prefix)
        Bundle(document)
    except (GitError, BundleError, ValueError):
        return None
    return document


def _packs(repository: Repository, config: str) -> set[str]:
    """A pack that the config no longer names is lost at the next sync."""
    try:
        text = answer(repository.top, "cat-file", "blob", config).removeprefix("\ufeff")
        return set(jsonio.loads(text).get("packs", ()))
    except (ValueError, AttributeError, TypeError):
        return set()
