"""Builds the team's bundle, and the smaller one with what the user's own tier adds."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from construct_compiler.source.bundle.implied_fences import implied_fences
from construct_compiler.source.bundle.order import order_needs
from construct_compiler.source.bundle.wiring import wiring_table
from construct_compiler.source.corpus.model import Corpus
from construct_compiler.source.host_tables.raw import hook_table, host_names
from construct_compiler.source.language.lowered import nodes_of_rule
from construct_compiler.source.language.resolving.policy import Policy
from construct_compiler.source.language.vocabulary import facts
from construct_evaluator import __version__
from construct_evaluator.bundle.format import FORMAT
from construct_evaluator.bundle.packing import hash_of_bundle


def build_bundle(
    policy: Policy,
    corpus: Corpus,
    hosts: Sequence[str],
    tables: Mapping[str, dict[str, Any]],
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`settings` are those of the config that the evaluator reads, each a section of its own."""
    rules = {
        f"{kind}s": [one.lowered for one in policy.checked if one.rule.kind == kind]
        for kind in ("gate", "fence", "contract")
    }
    # A bundle has these only if the project uses them.
    optional = {
        "triggers": [one.lowered for one in policy.checked if one.rule.kind == "trigger"],
        "checks": policy.checks,
        **(settings or {}),
    }
    every_rule = [one.lowered for one in policy.checked]
    specialists = [corpus.specialists[name] for name in policy.roster]
    rules["fences"] += [fence | policy.checks for fence in implied_fences(specialists, hosts)]
    listed_skills = {skill for one in specialists for skill in one.skills}
    return _sealed(
        {
            "profile": policy.profile_id,
            "hosts": list(hosts),
            "specialists": [
                {
                    "id": one.id,
                    "description": one.description,
                    "tier": one.model_tier,
                    "skills": list(one.skills),
                    "edits": one.limits.allows("Edit", "Write"),
                }
                for one in specialists
            ],
            "skills": {
                name: skill.description
                for name, skill in sorted(corpus.skills.items())
                if skill.tier != "user" and (skill.tier != "builtin" or name in listed_skills)
            },
            **rules,
            **{name: section for name, section in optional.items() if section},
            "history": {
                **_history(every_rule, ("require", "ensure")),
                **order_needs(every_rule),
                # Less is recorded for an agent with no contract: what gates and `require` lines ask.
                "unbound": _history([one for one in every_rule if one.get("require", True)], ("require",)),
                **_followed(optional["triggers"]),
            },
            "records": policy.values,
            "tables": {
                "aliases": corpus.by_name(policy.roster),
                "facts": {name: fact.for_evaluator() for name, fact in facts().items()},
                # Every host is here, because some hosts run the hooks that were written for another.
                "hosts": {host: hook_table(host) for host in host_names()},
                "wiring": wiring_table(),
                **tables,
            },
        }
    )


def user_additions(team: dict[str, Any], with_user: dict[str, Any]) -> dict[str, Any] | None:
    """What the user's own tier adds to the team's bundle, as a bundle; None if it adds nothing."""
    added: dict[str, Any] = {}
    members = {one["id"] for one in team["specialists"]}
    added["specialists"] = [one for one in with_user["specialists"] if one["id"] not in members]
    for name in ("gates", "fences", "contracts", "triggers"):
        # A team's rule that the user's tier changed holds beside the original, so it can only tighten.
        known = {(one["id"], one["source"]): one for one in team.get(name, ())}
        rules = with_user.get(name, ())
        added[name] = [one for one in rules if one != known.get((one["id"], one["source"]))]
    for name in ("records", "tables"):
        groups = {
            kind: {key: value for key, value in group.items() if key not in team[name].get(kind, {})}
            for kind, group in with_user[name].items()
        }
        added[name] = {kind: group for kind, group in groups.items() if group}
    return _sealed({**added, "history": with_user["history"]}) if any(added.values()) else None


def _sealed(content: dict[str, Any]) -> dict[str, Any]:
    head = {"format": FORMAT, "version": __version__}
    return {**head, "hash": hash_of_bundle(head | content), **content}


def _followed(triggers: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The kinds of effect that triggers follow. Every hook reads `history`, so this costs no other read."""
    kinds = sorted({line["effect"] for trigger in triggers for line in trigger["on"]})
    return {"followed": kinds} if kinds else {}


def _history(rules: list[dict[str, Any]], checks: tuple[str, ...]) -> dict[str, list[str]]:
    """What the rules ask of the past, so that a hook records no more than that."""
    nodes = [node for rule in rules for node in nodes_of_rule(rule, checks)]
    commands: set[str] = set()
    for node in nodes:
        if node[0] == "call" and facts()[node[1]].rest == "commands":
            for argument in node[2]:
                value = argument[1] if argument[0] == "const" else _fixed_start(argument)
                commands.update(filter(None, value if isinstance(value, list) else [value]))
    return {
        "uses": sorted({node[1] for node in nodes if node[0] in ("fact", "call")}),
        "passed": sorted(commands),
    }


def _fixed_start(command: list[Any]) -> str:
    """A pattern for a command that is known only when the rule is asked: a template's first words, or any."""
    fixed = command[1][1] if command[0] == "join" and command[1][0] == "const" else ""
    words = fixed.rpartition(" ")[0].split()
    return " ".join(takewhile(lambda word: not word.startswith("-"), words)) or "*"
