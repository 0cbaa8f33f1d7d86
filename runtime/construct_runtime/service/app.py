"""The HTTP routes. There is none for approval: that is a person's act, and a token proves no person."""

import hmac
import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from construct_compiler.diagnostics import Diagnostic, Failure
from construct_runtime.embedded.envelope import envelope, error_data
from construct_runtime.embedded.redaction import redacted
from construct_runtime.policy import LivePolicy, builtin_policy, live_policy
from construct_runtime.service.client import RUNS_PATH

if TYPE_CHECKING:
    from construct_runtime.runs.service import Runs

MAX_BODY_BYTES = 1 << 20
MAX_LISTED = 1000
# A client that waits for a limited time looks at its clock only when something arrives.
_PING_SECONDS = 2
_STATUSES = {"unknown-run": 404, "idempotency-conflict": 409, "database-unreachable": 503}


def application(runs: "Runs", token: str) -> ASGIApp:
    # It holds the project's own secret formats, which a record must not show either.
    policy = live_policy(runs.project.root)

    async def collection(request: Request) -> Response:
        if request.method == "POST":
            return _respond(
                await run_in_threadpool(runs.start, await _run_request(request), "http"), 202, policy
            )
        return _respond({"runs": await run_in_threadpool(runs.list, _limit(request))}, 200, policy)

    def about_one(action: Callable[[str], dict[str, Any]]) -> Callable[[Request], Response]:
        return lambda request: _respond(action(request.path_params["id"]), 200, policy)

    def events(request: Request) -> Response:
        # Asked first, so that an unknown run is a 404 and not an empty stream.
        runs.status(request.path_params["id"])
        return EventSourceResponse(
            _frames(runs.events(request.path_params["id"])), sep="\n", ping=_PING_SECONDS
        )

    routes = [
        Route(RUNS_PATH, collection, methods=["GET", "POST"]),
        Route(RUNS_PATH + "/{id}", about_one(runs.status)),
        Route(RUNS_PATH + "/{id}/events", events),
        Route(RUNS_PATH + "/{id}/cancel", about_one(runs.cancel), methods=["POST"]),
    ]
    handlers = {Failure: _refuse, HTTPException: _refuse, Exception: _refuse}
    return _behind(token, Starlette(routes=routes, exception_handlers=handlers, max_body_size=MAX_BODY_BYTES))


def _behind(token: str, app: ASGIApp) -> ASGIApp:
    """Outermost, so that a stranger learns neither which paths exist nor which version answers."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, offered = Headers(scope=scope).get("authorization", "").partition(" ")
        known = token and hmac.compare_digest(offered.strip().encode("latin-1"), token.encode())
        refusal = Response(status_code=401, headers={"WWW-Authenticate": "Bearer", "Connection": "close"})
        await (app if known and scheme.lower() == "bearer" else refusal)(scope, receive, send)

    return guarded


async def _run_request(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Failure(Diagnostic("invalid-request", "the body must be a JSON object"))
    key = request.headers.get("idempotency-key")
    if key and body.setdefault("idempotencyKey", key) != key:
        raise Failure(
            Diagnostic("invalid-request", "the header and the body give different idempotency keys")
        )
    return body


def _limit(request: Request) -> int:
    text = request.query_params.get("limit", "20")
    if not (text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= MAX_LISTED):
        raise Failure(Diagnostic("invalid-limit", f"`limit` must be a number from 1 to {MAX_LISTED}"))
    return int(text)


def _frames(events: Iterator[dict[str, Any] | None]) -> Iterator[dict[str, str] | bytes]:
    try:
        for event in events:
            # An empty frame sends nothing, and lets the server notice a client that has gone.
            yield _frame(event) if event else b""
    except Failure as failure:
        yield _frame({**error_data(*failure.diagnostics), "type": "error"})


def _frame(event: dict[str, Any]) -> dict[str, str]:
    return {"event": event["type"], "data": json.dumps(redacted(event, builtin_policy()))}


def _respond(data: dict[str, Any], status: int, policy: LivePolicy | None = None) -> Response:
    return JSONResponse(envelope(data, "http", [], policy), status, {"Cache-Control": "no-store"})


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, Failure):
        return _respond(error_data(*error.diagnostics), _STATUSES.get(error.diagnostics[0].code, 400))
    if isinstance(error, HTTPException):
        code = error.detail.lower().replace(" ", "-")
        response = _respond(error_data(Diagnostic(code, error.detail.lower())), error.status_code)
        response.headers.update(error.headers or {})
        return response
    return _respond(error_data(Diagnostic("internal", "the service failed; its log has the cause")), 500)
