"""Runs every emitter: what a compiled project puts into each of its hosts' files."""

from dataclasses import asdict, replace
from typing import Any

from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.output.emit.corpus.appendix import prompt_appendices, written_duties
from construct_compiler.output.emit.corpus.commands import emit_commands
from construct_compiler.output.emit.corpus.rules import emit_rules
from construct_compiler.output.emit.corpus.skills import emit_skill, private_files
from construct_compiler.output.emit.corpus.specialists import Member, emit_specialist
from construct_compiler.output.emit.emission import Emission
from construct_compiler.output.emit.settings.mcp import emit_servers, with_our_server, with_our_tools
from construct_compiler.output.emit.settings.permissions import emit_permissions
from construct_compiler.output.emit.settings.sandboxes import emit_sandboxes
from construct_compiler.output.outputs import Output
from construct_compiler.source.compile import Compilation
from construct_compiler.source.corpus.model import Item
from construct_compiler.source.corpus.prompt_size import configured_cap, long_prompts
from construct_compiler.source.host_tables.targets import target
from construct_evaluator.bundle.dates import versions_of


def emit_hosts(compilation: Compilation) -> tuple[list[Output], list[Diagnostic]]:
    """The outputs, the prompts that are too long, and a warning for each thing that a host cannot express."""
    config, corpus = compilation.config, compilation.corpus
    adopted = {path for item in corpus.items() for path in item.adopted_from}
    root = compilation.project.root
    own_skills = {root / one.span.path: one.files for one in corpus.skills.values() if one.tier == "project"}
    emission = Emission(root, tuple(map(target, config.hosts)), adopted, private_files(root, own_skills))
    members, servers = _members(compilation), config.mcp_servers
    if compilation.policy.persona:
        servers = with_our_server(emission, servers)
    for member in members:
        emit_specialist(emission, member, config.models, tuple(servers))

    roster = {member.specialist.id: member.specialist for member in members}
    has_builtin_team = any(id in roster for id in corpus.builtin_specialists)

    def is_needed(item: Item) -> bool:
        return all(id in roster for id in item.needs) and (item.tier != "builtin" or has_builtin_team)

    emit_rules(emission, list(filter(is_needed, corpus.rules.values())))
    shared = {skill for one in roster.values() if one.tier != "user" for skill in one.skills}
    personal = {skill for one in roster.values() for skill in one.skills} - shared
    for skill in corpus.skills.values():
        if skill.id in shared or (skill.tier != "builtin" and is_needed(skill)):
            emit_skill(emission, skill)
        elif skill.id in personal:
            emit_skill(emission, replace(skill, tier="user"))
    team = {name: one for one in roster.values() if one.tier != "user" for name in (one.id, one.name)}
    emit_commands(emission, filter(is_needed, corpus.commands.values()), corpus.skills.values(), team)

    emit_servers(emission, servers)
    emit_permissions(emission, asdict(config.permissions))
    if config.confine:
        emit_sandboxes(emission, compilation.bundle)
    too_long = long_prompts(roster.values(), configured_cap(config.lint))
    return emission.outputs, [*too_long, *emission.gaps.diagnostics()]


def _members(compilation: Compilation) -> list[Member]:
    corpus, persona = compilation.corpus, compilation.policy.persona
    appendices = prompt_appendices(compilation)
    return [
        Member(
            with_our_tools(corpus.specialists[id]) if id == persona else corpus.specialists[id],
            appendix=appendices.get(id, ""),
            persona=id == persona,
            hidden=bool(persona) and id != persona and id in corpus.builtin_specialists,
            fenced=bool(duties.fences),
            never_writes=any(map(_forbids_writing, duties.fences)),
        )
        for id, duties in written_duties(compilation).items()
    ]


def _forbids_writing(fence: dict[str, Any]) -> bool:
    if any(one.get("observe") or one.get("verdict", "deny") != "deny" for one in versions_of(fence)):
        return False
    lines = [line for line in fence["lines"] if line["effect"] == "write"]
    if any(line["verdict"] == "deny" and line["patterns"] in (None, ["**"]) for line in lines):
        return True
    lets_none_through = all(line["patterns"] == [] for line in lines if line["verdict"] != "deny")
    return lets_none_through and any(line["verdict"] == "allow" for line in lines)
