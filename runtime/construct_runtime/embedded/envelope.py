"""Every surface gets its response from `answer`, so they cannot differ."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from os import PathLike
from typing import Any

from construct_compiler.diagnostics import Diagnostic, Failure, errors_in
from construct_evaluator import __version__
from construct_runtime.embedded.fields import Field, checked, unknown
from construct_runtime.embedded.redaction import redacted
from construct_runtime.policy import Document, LivePolicy, builtin_policy, live_policy

CONTRACT_VERSION = "1.1.0"
MIN_CLIENT_VERSION = "1.0.0"
DEPLOYMENT_MODES = ("solo", "team", "enterprise")
_MODE_VARIABLE = "CONSTRUCT_DEPLOYMENT_MODE"


@dataclass(frozen=True)
class Verb:
    """`name` is the MCP tool's. The handler takes the policy, the checked request and a list for warnings."""

    name: str
    description: str
    fields: tuple[Field, ...]
    handler: Callable[[LivePolicy, Document, list[str]], Document]
    read_only: bool = True

    @cached_property
    def by_spelling(self) -> dict[str, Field]:
        """A field may also be written in snake_case, as Python callers and models tend to."""
        return {name: field for field in self.fields for name in (field.name, field.spelt("_"))}


def answer(
    verb: Verb, request: object, surface: str, start: str | PathLike[str] | None = None
) -> dict[str, Any]:
    warnings: list[str] = []
    policy = None
    try:
        policy = live_policy(start)
        if not policy.synced:
            warnings.append("This project has not been synced, so its sources were compiled for this call.")
        if (mode := deployment_mode()) not in DEPLOYMENT_MODES:
            raise Failure(unknown("invalid-deployment-mode", _MODE_VARIABLE, mode, DEPLOYMENT_MODES))
        data = verb.handler(policy, checked(verb.by_spelling, {} if request is None else request), warnings)
    except Failure as failure:
        data = error_data(*errors_in(failure.diagnostics))
    except OSError as error:
        data = error_data(
            Diagnostic("system", ": ".join(map(str, filter(None, (error.strerror, error.filename)))))
        )
    return envelope(data, surface, warnings, policy)


def envelope(
    data: Document, surface: str, warnings: list[str], policy: LivePolicy | None = None
) -> dict[str, Any]:
    mode = deployment_mode()
    return {
        "contractVersion": CONTRACT_VERSION,
        "minClientContractVersion": MIN_CLIENT_VERSION,
        "constructVersion": __version__,
        "deploymentMode": mode if mode in DEPLOYMENT_MODES else None,
        "surface": surface,
        "generatedAt": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        **redacted({"warnings": warnings, "data": data}, policy or builtin_policy()),
    }


def deployment_mode() -> str:
    return os.environ.get(_MODE_VARIABLE) or DEPLOYMENT_MODES[0]


def error_data(*problems: Diagnostic) -> Document:
    errors = [
        {
            "code": one.code.upper().replace("-", "_"),
            "message": f"{one.span}: {one.message}" if one.span else one.message,
            "remediation": one.help,
        }
        for one in problems
    ]
    first = {
        "code": errors[0]["code"],
        "reason": errors[0]["message"],
        "remediation": errors[0]["remediation"],
    }
    return {"status": "error", "error": first, "errors": errors}


def exit_status(response: Document) -> int:
    """2 for a request that was refused, and 1 for a valid one whose answer is an error."""
    data = response["data"]
    return 0 if not data.get("error") else 2 if data.get("status") == "error" else 1
