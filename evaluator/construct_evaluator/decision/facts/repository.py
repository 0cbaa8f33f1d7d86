"""What the repository says of a path, and how large a commit is."""

from __future__ import annotations

from construct_evaluator.decision.matching.paths import path_matches
from construct_evaluator.decision.matching.reached import files_reached
from construct_evaluator.model.paths import file_effect
from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.content.formats.code_owners import CodeOwners
    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.truth import Truth

# GitHub and GitLab each take the first of theirs that exists.
_CODE_OWNERS_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_last_read: dict[tuple[str, bool], CodeOwners] = {}


def tracked(scope: FactScope) -> Truth:
    return _of_any_file(scope, scope.world.tracked)


def on_base_branch(scope: FactScope) -> Truth:
    return _of_any_file(scope, scope.world.on_base_branch)


def branch_files(scope: FactScope) -> list[str] | Unknown:
    return scope.world.branch_files()


def code_owners(scope: FactScope, path: str) -> list[str] | Unknown:
    world, effect = scope.world, scope.effect
    rules = scope.once(_owner_rules, scope)
    if isinstance(rules, Unknown):
        return rules
    if path != effect.facts.get("path"):
        effect = file_effect("read", world.absolute(path), world, follow=False, extent="tree")
    owners: dict[str, None] = {}
    for file in files_reached(effect, world):
        if isinstance(file, Unknown):
            return file
        if from_top := below(world.repository_top(file), file):
            owners.update(dict.fromkeys(rules.of(from_top)))
    return list(owners)


def lines_changed(scope: FactScope, *globs: str, without: list[str] | None = None) -> int | Unknown:
    world, counts = scope.world, scope.world.lines_committed()
    if isinstance(counts, Unknown):
        return counts
    return sum(
        lines
        for path, lines in counts.items()
        if (not globs or path_matches(globs, path, world)) and not path_matches(without or (), path, world)
    )


def _of_any_file(scope: FactScope, holds: Callable[[str], Truth]) -> Truth:
    files = files_reached(scope.effect, scope.world)
    return any_of(file if isinstance(file, Unknown) else holds(file) for file in files)


def _owner_rules(scope: FactScope) -> CodeOwners | Unknown:
    from construct_evaluator.content.formats.code_owners import CodeOwners, has_sections

    world = scope.world
    top = world.repository_top(world.root)
    for name in _CODE_OWNERS_FILES:
        text = world.trusted_text(f"{top}/{name}")
        if text is not None:
            break
    else:
        return CodeOwners("", on_gitlab=False)
    if isinstance(text, Unknown):
        return text
    on_gitlab = not name.startswith(".github") and (
        name.startswith(".gitlab")
        or world.trusted_text(f"{top}/.gitlab-ci.yml") is not None
        or has_sections(text)
    )
    # A commit asks for each of its files, and the rules may be thousands.
    if (text, on_gitlab) not in _last_read:
        _last_read.clear()
        _last_read[text, on_gitlab] = CodeOwners(text, on_gitlab)
    return _last_read[text, on_gitlab]
