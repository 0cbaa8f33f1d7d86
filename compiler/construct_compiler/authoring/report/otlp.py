"""Exported events as OpenTelemetry logs in OTLP/JSON, and back. A line is one `ExportLogsServiceRequest`."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from construct_compiler.authoring.report.exports import Event
from construct_evaluator import __version__

_SCOPE = "construct.audit"
_PREFIX = "construct."
_SEVERITIES = {"pass": (9, "INFO"), "warn": (13, "WARN"), "ask": (14, "WARN2"), "deny": (15, "WARN3")}
# A collector's file receiver takes lines of up to 1 MB.
_EVENTS_IN_A_LINE = 400
_EPOCH = datetime.fromtimestamp(0, UTC)


def as_requests(events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    rest = iter(events)
    service = _pairs({"service.name": "construct", "service.version": __version__})
    while batch := list(islice(rest, _EVENTS_IN_A_LINE)):
        logs = {"scope": {"name": _SCOPE}, "logRecords": list(map(_log_record, batch))}
        yield {"resourceLogs": [{"resource": {"attributes": service}, "scopeLogs": [logs]}]}


def events_in(request: dict[str, Any]) -> list[Event]:
    """A collector may have put other programs' logs beside ours, and left out what is empty."""
    return [
        {one["key"].removeprefix(_PREFIX): _plain(one.get("value", {})) for one in record["attributes"]}
        for resource in request["resourceLogs"]
        for logs in resource.get("scopeLogs", ())
        if logs.get("scope", {}).get("name") == _SCOPE
        for record in logs.get("logRecords", ())
    ]


def _log_record(event: Event) -> dict[str, Any]:
    number, name = _SEVERITIES[event["verdict"]]
    microseconds = (datetime.fromisoformat(event["time"]) - _EPOCH) // timedelta(microseconds=1)
    rules = event["approved"] or [one["rule"] for one in event["rules"]]
    outcome = "approved" if event["approved"] else event["verdict"]
    return {
        "timeUnixNano": str(microseconds * 1000),
        "severityNumber": number,
        "severityText": name,
        "eventName": "construct.decision",
        "body": _value(f"{outcome}: {', '.join(rules)}" if rules else outcome),
        "attributes": _pairs({_PREFIX + name: value for name, value in event.items()}),
    }


def _pairs(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"key": key, "value": _value(value)} for key, value in values.items()]


def _value(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(_value, value))}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": _pairs(value)}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def _plain(value: dict[str, Any]) -> Any:
    if "arrayValue" in value:
        return list(map(_plain, value["arrayValue"].get("values", ())))
    if "kvlistValue" in value:
        return {one["key"]: _plain(one.get("value", {})) for one in value["kvlistValue"].get("values", ())}
    return int(value["intValue"]) if "intValue" in value else value.get("stringValue", "")
