"""The facts about a policy that both the page and `status` show."""

from collections import Counter, defaultdict
from datetime import date
from itertools import islice
from typing import Any

from construct_compiler.authoring.audit_summary import summary
from construct_compiler.authoring.report.exports import rules_that_spoke
from construct_compiler.output.doctor.probe import is_probe
from construct_compiler.source.compile import Compilation
from construct_compiler.source.host_tables.targets import target
from construct_compiler.source.language.model import Gate
from construct_evaluator.bundle.dates import as_of
from construct_evaluator.git.install import problem
from construct_evaluator.state.approvals import pending
from construct_evaluator.state.audit.log import AuditLog

RECENT_RECORDS = 10_000
_EXAMPLES = 5
_LISTS = {"": "denials", "observing": "observed"}


def overview(compilation: Compilation) -> dict[str, Any]:
    policy, root = compilation.policy, str(compilation.project.root)
    gates = [(one.rule, one.lowered) for one in policy.checked if isinstance(one.rule, Gate)]
    today = date.today().isoformat()
    protocols = compilation.bundle["tables"]["hosts"]
    return {
        "project": compilation.project.root.name,
        "profile": policy.profile_id,
        "packs": policy.packs,
        "bundle": compilation.bundle["hash"],
        "persona": policy.persona,
        "specialists": policy.roster,
        "gates": [_gate(gate, lowered, today) for gate, lowered in gates],
        "fences": len(policy.fences),
        "contracts": [
            _contract(one.lowered, policy.roster) for one in policy.checked if one.rule.kind == "contract"
        ],
        "disabled": [
            {"id": one.id, "reason": one.reason, "until": str(one.until or "")} for one in policy.disables
        ],
        "hosts": [_host(host, protocols[host]) for host in compilation.config.hosts],
        "gitProblem": problem(root),
        "approvals": len(pending(root)),
        **_denials(root),
    }


def _gate(gate: Gate, lowered: dict[str, Any], today: str) -> dict[str, Any]:
    lowered = as_of(lowered, today) or lowered
    marks = {"final": gate.final, "observing": lowered.get("observe"), "agents only": gate.agents_only}
    return {
        **{name: lowered[name] for name in ("id", "verdict", "message", "source")},
        "origin": gate.pack or gate.tier,
        "notes": [word for word, applies in marks.items() if applies],
    }


def _contract(contract: dict[str, Any], roster: list[str]) -> dict[str, Any]:
    builtin = contract["source"].startswith("builtin:")
    return {
        "id": contract["id"],
        "from": [one for one in contract["producers"] if one in roster or not builtin],
        "to": contract["consumer"],
        "checks": [check["message"] for check in (*contract["require"], *contract["ensure"])],
        "advice": contract["advise"],
    }


def _host(host: str, protocol: dict[str, Any]) -> dict[str, Any]:
    """What holds on a host, from its two tables."""
    answers, table = protocol["answers"], target(host)
    return {
        "id": host,
        "title": table.title,
        "Gates": "each tool call",
        "Fences": "only by `construct check --as`" if table.fences == "native" else "each tool call",
        "Asking": "its own prompt" if "ask" in answers["before"] else "construct approve",
        "Contracts": "sent back" if "deny" in answers.get("agent-stop", {}) else "not enforced",
        "Stop gates": protocol.get("stop_limit")
        or ("blocked" if "deny" in answers.get("stop", {}) else "not enforced"),
        "Tested": "by running it" if table.tested == "run" else "against its documentation",
    }


def _denials(root: str) -> dict[str, Any]:
    """`observed` has the stops that a rule would have made, if it did not only observe."""
    counts: Counter[tuple[str, str, str]] = Counter()
    examples: dict[tuple[str, str, str], list[dict[str, str]]] = defaultdict(list)
    records = 0
    for record in islice(AuditLog(root).records(newest_first=True), RECENT_RECORDS):
        if is_probe(record):
            continue
        records += 1
        for said in rules_that_spoke(record) if record.get("findings") else ():
            if said["verdict"] in ("deny", "ask") and said["withheld"] in _LISTS:
                key = _LISTS[said["withheld"]], said["rule"], said["verdict"]
                counts[key] += 1
                if counts[key] <= _EXAMPLES:
                    examples[key].append(_example(record))
    lists: dict[str, list[dict[str, Any]]] = {name: [] for name in _LISTS.values()}
    for (name, rule, verdict), count in counts.most_common():
        shown = examples[name, rule, verdict]
        lists[name].append({"rule": rule, "verdict": verdict, "count": count, "examples": shown})
    return {"records": records, **lists}


def _example(record: dict[str, Any]) -> dict[str, str]:
    time = record["time"][:16].replace("T", " ")
    return {"time": time, "agent": record["agent"] or "main", "action": summary(record)[:200]}
