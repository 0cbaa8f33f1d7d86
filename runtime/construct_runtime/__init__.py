"""Routing, intake, the embedded contract and runs.

The functions here are the SDK. Each takes a request with the field names of docs/embedded-api.md and returns
the envelope. A bad request gives an envelope whose `data["error"]` has a code; nothing is raised for it.
`root` is a folder in the project, and is the working directory by default.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from os import PathLike
from typing import Any, Protocol


class _Call(Protocol):
    def __call__(
        self, request: Mapping[str, Any] | None = None, *, root: str | PathLike[str] | None = None
    ) -> dict[str, Any]: ...


def _verb(module: str) -> _Call:
    """Loaded on first use, because `construct --help` imports this package for its command table."""

    def call(
        request: Mapping[str, Any] | None = None, *, root: str | PathLike[str] | None = None
    ) -> dict[str, Any]:
        answer: Callable[..., dict[str, Any]] = import_module(f"{__name__}.embedded.envelope").answer
        return answer(import_module(f"{__name__}.embedded.{module}").VERB, request, "sdk", root)

    return call


describe_capabilities = _verb("capabilities")
recommend_plan = _verb("triage")
resolve_embedded_model = _verb("models")
resolve_execution = _verb("execution")
invoke_workflow = _verb("workflows")
route_request = _verb("orchestration")
