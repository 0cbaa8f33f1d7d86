"""One completion from a model provider, through its official SDK.

The SDKs retry a 408, 409, 429, 5xx or lost connection twice, and honour Retry-After. What still fails
comes back as an error, and so does any reply that the model did not finish.
"""

import asyncio
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from construct_evaluator.content.secrets import REDACTED
from construct_runtime.backends.tasks import Reply, task_error, usage_of
from construct_runtime.redaction import scrub

_FINISHED = {"end_turn", "stop_sequence", "stop"}
_REFUSED = {"refusal", "content_filter"}
_CODES = {401: "bad-credential", 402: "no-credit", 403: "bad-credential", 408: "timeout", 429: "rate-limited"}


@dataclass(frozen=True)
class _Call:
    provider: Mapping[str, Any]
    url: str
    key: str
    model: str
    system: str
    prompt: str
    timeout: float


def complete(
    provider_id: str,
    provider: Mapping[str, Any],
    model: str,
    system: str,
    prompt: str,
    *,
    timeout: float = 600,
) -> Reply:
    """`provider` is the policy's record. `timeout` covers every attempt and the waits between them."""
    model = model.removeprefix(f"{provider_id}/")
    executor = f"provider:{provider_id}:{model}"
    variables = provider["env"]
    key = next(filter(None, (os.environ.get(name, "").strip() for name in variables)), "")
    url = os.environ.get(provider["url_env"]) or provider["url"]
    if not url:
        message = f"Provider `{provider_id}` has no `url`, so it cannot be called. Choose another model."
        return Reply(executor, error=task_error("bad-request", message))
    if not key and not provider["local"]:
        message = f"Set {' or '.join(variables) or 'a variable named by `env`'} to call `{provider_id}`."
        return Reply(executor, error=task_error("no-credential", message))
    # With no key at all, an SDK would send the one that it finds in its own variable.
    call = _Call(provider, url, key or "unused", model, system, prompt, timeout)
    reply = replace(asyncio.run(_bounded(call)), executor=executor)
    if reply.error is None:
        return reply
    # Providers quote a key that they reject.
    message = reply.error["message"].replace(key, REDACTED) if key else reply.error["message"]
    return replace(reply, error=task_error(reply.error["code"], scrub(f"{provider_id}: {message}")))


async def _bounded(call: _Call) -> Reply:
    # The SDKs are slow to import, which must not count against the provider.
    if call.provider["api"] == "anthropic":
        import anthropic

        sdk: Any = anthropic
        ask, read = _ask_anthropic, _read_anthropic
    else:
        import openai

        sdk, ask, read = openai, _ask_openai, _read_openai
    try:
        async with asyncio.timeout(call.timeout):
            body = await ask(sdk, call)
    except (TimeoutError, sdk.APITimeoutError):
        return _failed("timeout", f"no reply came within {call.timeout:g} s")
    except sdk.APIConnectionError as error:
        return _failed("provider-unavailable", f"the connection failed ({type(error.__cause__).__name__})")
    except sdk.APIStatusError as error:
        return _refusal(error.status_code, error.body)
    except UnicodeError:
        return _failed("bad-request", "the key or the prompt holds characters that cannot be sent")
    try:
        return read(json.loads(body.decode(errors="replace")))
    except (ValueError, LookupError, TypeError, AttributeError):
        return _failed("provider-unavailable", "the reply is not a completion")


def _settings(sdk: Any, call: _Call) -> dict[str, Any]:
    client = sdk.DefaultAsyncHttpxClient(verify=_trusted())
    return {"api_key": call.key, "base_url": call.url, "timeout": call.timeout, "http_client": client}


@cache
def _trusted() -> Any:
    """Reading the system's certificates costs several times what the rest of a call does."""
    import httpx2

    return httpx2.create_ssl_context()


async def _ask_anthropic(sdk: Any, call: _Call) -> bytes:
    async with sdk.AsyncAnthropic(**_settings(sdk, call)) as client:
        response = await client.messages.with_raw_response.create(
            model=call.model,
            max_tokens=call.provider["max_tokens"],
            system=call.system,
            messages=[{"role": "user", "content": call.prompt}],
        )
        return bytes(await response.http_response.aread())


async def _ask_openai(sdk: Any, call: _Call) -> bytes:
    async with sdk.AsyncOpenAI(**_settings(sdk, call)) as client:
        response = await client.chat.completions.with_raw_response.create(
            model=call.model,
            messages=[{"role": "system", "content": call.system}, {"role": "user", "content": call.prompt}],
            **{call.provider["limit_field"]: call.provider["max_tokens"]},
        )
        return bytes(await response.http_response.aread())


def _read_anthropic(body: dict[str, Any]) -> Reply:
    usage = body.get("usage") or {}
    text = "".join(block["text"] for block in body["content"] if block["type"] == "text")
    inputs = [usage.get(f"{kind}input_tokens") for kind in ("", "cache_creation_", "cache_read_")]
    return _ended(text, body["stop_reason"], usage_of(inputs, [usage.get("output_tokens")]))


def _read_openai(body: dict[str, Any]) -> Reply:
    counts = body.get("usage") or {}
    usage = usage_of([counts.get("prompt_tokens")], [counts.get("completion_tokens")], counts.get("cost"))
    # OpenRouter answers 200 once the model has started, and puts a later failure in the body.
    if error := body.get("error") or body["choices"][0].get("error"):
        status = error.get("code")
        return replace(_refusal(status if isinstance(status, int) else 502, error), usage=usage)
    choice = body["choices"][0]
    message = choice["message"]
    reason = "refusal" if message.get("refusal") else choice["finish_reason"]
    return _ended(message.get("content") or "", reason, usage)


def _ended(text: str, reason: str | None, usage: dict[str, float] | None) -> Reply:
    error = None
    if reason in _REFUSED:
        error = task_error("refused", f"the model declined the task ({reason})")
    elif reason not in _FINISHED:
        error = task_error("truncated", f"the reply was cut short ({reason or 'no reason given'})")
    elif not text.strip():
        error = task_error("empty-reply", "the model finished without any text")
    return Reply("", text, error, usage)


def _refusal(status: int, body: Any) -> Reply:
    detail = body.get("error", body) if isinstance(body, dict) else body
    fields = detail if isinstance(detail, dict) else {"message": detail}
    code = "provider-unavailable" if status >= 500 else _CODES.get(status, "bad-request")
    # OpenAI reports an empty account as a 429, though waiting does not help.
    if fields.get("code") == "insufficient_quota":
        code = "no-credit"
    return _failed(code, f"HTTP {status}: {fields.get('message') or 'no explanation'}")


def _failed(code: str, message: str) -> Reply:
    # Not shortened yet: that could cut a key in two before it is recognised.
    return Reply("", error={"code": code, "message": message})
