"""What leaves a person's machine of their audit log: which rules spoke, and what came of it.

An event is built from a list of fields, so nothing that the log gains later is exported by accident.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from construct_compiler.authoring.audit_summary import summary
from construct_compiler.output.doctor.probe import is_probe
from construct_evaluator.content.secrets.redaction import Redactor
from construct_evaluator.system.files import key_of

Event = dict[str, Any]

FORMAT = "construct-audit-export"
VERSION = 1
# These tell of an approval or a checkpoint, and are no rule's objection.
_NO_RULES = ("approval", "checkpoint")
_HOME = re.compile(r"/(?:home|Users)/[^/\s]+")
_MAX_ACTION = 300


def exported(records: Iterable[dict[str, Any]], redactor: Redactor | None = None) -> Iterator[Event]:
    """With a `redactor`, an event in which a rule spoke also says what was tried."""
    for record in records:
        if is_probe(record) or not record.keys() >= {"hash", "time"}:
            continue
        approval = record.get("approval", {})
        session = record.get("session")
        event = {
            "format": FORMAT,
            "version": VERSION,
            # The record's own hash: equal in every export that has it, and in no other log.
            "id": record["hash"][:32],
            "time": record["time"],
            "bundle": record.get("bundle", ""),
            "host": record.get("host") or approval.get("host", ""),
            "session": key_of("export", session) if session else "",
            "agent": record.get("agent") or approval.get("agent", ""),
            "moment": record.get("moment", ""),
            "tool": record.get("tool", ""),
            "verdict": record.get("verdict", "pass"),
            "rules": rules_that_spoke(record),
            "approved": list(approval.get("rules") or record.get("approved", ())),
        }
        if redactor and event["rules"]:
            event["action"] = _action(record, redactor)
        yield event


def rules_that_spoke(record: dict[str, Any]) -> list[dict[str, str]]:
    """Each with the verdict that it gave, and in `withheld` why that did not hold, if it did not."""
    findings = record.get("findings", ())
    is_released = any(one["rule"] == "stop-limit" for one in findings)
    said = dict.fromkeys(
        (one["rule"], one["kind"], one.get("withheld") or one["verdict"], _withheld(one, is_released))
        for one in findings
        if one["kind"] != "notice" and one["rule"] not in _NO_RULES
    )
    return [dict(zip(("rule", "kind", "verdict", "withheld"), one, strict=True)) for one in said]


def _withheld(finding: dict[str, Any], is_released: bool) -> str:
    """A waiver's reason is a person's own words, and stays in the log."""
    if not finding.get("withheld"):
        return ""
    if "waiver" in finding:
        return "approval" if re.fullmatch("approval [0-9a-f]{12}", finding["waiver"]) else "waiver"
    return "stop-limit" if is_released else "observing"


def _action(record: dict[str, Any], redactor: Redactor) -> str:
    """Redacted again, since today's table may know a secret that was not known then."""
    text = redactor.text(summary(record))
    text = text.replace(record["root"] + "/", "").replace(record["root"], ".") if record.get("root") else text
    return _HOME.sub("~", text)[:_MAX_ACTION]
