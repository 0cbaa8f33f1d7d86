"""The compiler's front half: sources to a checked policy and its bundle. It writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from construct_compiler.base.diagnostics import (
    Diagnostic,
    Failure,
    Span,
    errors_in,
    in_reading_order,
    read_source,
)
from construct_compiler.base.project import CONFIG_NAME, Project
from construct_compiler.source.bundle.build import build_bundle, user_additions
from construct_compiler.source.bundle.final_tables import final_tables
from construct_compiler.source.config import Config, load_config
from construct_compiler.source.corpus.load import load_corpus
from construct_compiler.source.corpus.model import Corpus
from construct_compiler.source.language.load import parse_tier
from construct_compiler.source.language.resolving.merge import Merged
from construct_compiler.source.language.resolving.policy import Policy, Specialists, resolve
from construct_compiler.source.language.resolving.record_checks import check_records, check_teams
from construct_compiler.source.packs import pack_folders
from construct_compiler.source.tables.load import load_tables
from construct_compiler.source.tiers import BUILTIN, Tier, tiers_of
from construct_evaluator.bundle.policy import Bundle


@dataclass(frozen=True)
class Compilation:
    """`corpus`, `policy` and `roster` include the user's own tier. `bundle` never depends on it."""

    project: Project
    config: Config
    corpus: Corpus
    policy: Policy
    bundle: dict[str, Any]
    user_bundle: dict[str, Any] | None
    diagnostics: list[Diagnostic]

    @property
    def roster(self) -> list[str]:
        return self.policy.roster

    def checked(self) -> "Compilation":
        """This compilation, or Failure with every diagnostic if one is an error."""
        if errors_in(self.diagnostics):
            raise Failure(*self.diagnostics)
        return self

    def loaded(self, gates: list[dict[str, Any]] | None = None) -> Bundle:
        """The bundle as a hook would see it, or with `gates` in place of all of its own."""
        if gates is None:
            return Bundle(self.bundle, self.user_bundle)
        team, user = (
            {key: value for key, value in one.items() if key != "hash"}
            for one in (self.bundle, self.user_bundle or {})
        )
        return Bundle({**team, "gates": gates}, {**user, "gates": []} if user else None)

    def unadjusted(self) -> Bundle:
        """The bundle as it would be with no `adjust` line."""
        written = {(one.rule.id, one.lowered["source"]): one.unadjusted for one in self.policy.checked}

        def undone(bundle: dict[str, Any]) -> dict[str, Any]:
            rules = {
                name: [written.get((rule["id"], rule["source"]), rule) for rule in bundle.get(name, ())]
                for name in ("gates", "fences", "contracts", "triggers")
            }
            return {key: value for key, value in bundle.items() if key not in ("hash", "checks")} | rules

        return Bundle(undone(self.bundle), self.user_bundle and undone(self.user_bundle))


def compile_project(
    project: Project,
    *,
    user_tier: bool = True,
    config: Config | None = None,
    packs: list[tuple[str, Path]] | None = None,
    unsaved: Mapping[Path, str] | None = None,
) -> Compilation:
    """Problems in the sources are diagnostics of the result. Only an unusable config raises Failure."""
    config = config or load_config(project)
    tiers = tiers_of(project, pack_folders(project, config) if packs is None else packs)
    team = [tier for tier in tiers if tier.name != "user"]
    personal = [tier for tier in tiers if tier.name == "user" and user_tier and tier.root.is_dir()]
    corpus = load_corpus([tier for tier in tiers if tier in team + personal])
    merged = Merged()
    for tier in team:
        merged.add(parse_tier(tier, unsaved or {}))
    policy, bundle = _resolved(project, config, corpus, merged, team)
    diagnostics = corpus.diagnostics + policy.diagnostics
    user_bundle = None
    for tier in personal:
        merged.add(parse_tier(tier, unsaved or {}))
        policy, with_user = _resolved(project, config, corpus, merged, [tier, *team])
        user_bundle = user_additions(bundle, with_user)
        diagnostics += policy.diagnostics
    return Compilation(project, config, corpus, policy, bundle, user_bundle, in_reading_order(diagnostics))


def corpus_of(project: Project | None) -> Corpus:
    """Every tier's Markdown, with no policy compiled. Outside a project, only what is built in."""
    tiers = tiers_of(project, pack_folders(project, load_config(project))) if project else [BUILTIN]
    return load_corpus(tiers)


def resolve_policy(
    project: Project, config: Config, corpus: Corpus, merged: Merged, tiers: list[Tier]
) -> Policy:
    """Only the specialists of `tiers` may be named."""
    names = {tier.name for tier in tiers}
    visible = {name: one.tier for name, one in corpus.specialists.items() if one.tier in names}
    specialists = Specialists(visible, corpus.by_name(visible), frozenset(corpus.builtin_specialists))
    policy = resolve(merged, config.profile, specialists, _place_of(config.profile, project))
    policy.diagnostics += check_teams(policy, corpus.specialists) + check_records(policy)
    return policy


def _resolved(
    project: Project, config: Config, corpus: Corpus, merged: Merged, tiers: list[Tier]
) -> tuple[Policy, dict[str, Any]]:
    policy = resolve_policy(project, config, corpus, merged, tiers)
    tables, problems = load_tables(tiers)
    policy.diagnostics += problems
    tables |= final_tables(policy, tiers, tables, corpus)
    return policy, build_bundle(policy, corpus, config.hosts, tables, config.for_evaluator())


def _place_of(profile: str, project: Project) -> Span | None:
    """Where the config names the profile."""
    if not project.config.is_file():
        return None
    source = read_source(project.config, CONFIG_NAME)
    start = source.text.find(f'"{profile}"')
    return source.span(start + 1, start + 1 + len(profile)) if start >= 0 else None
