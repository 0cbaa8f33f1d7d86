"""The official SDKs against a loopback server that answers as each provider documents."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from construct_runtime.backends.provider import complete

KEY = "dummy0credential0value"
# Both SDKs obey this header, which keeps their retries quick.
SOON = {"retry-after-ms": "1"}
SILENCE, CUT_OFF = object(), object()


class Provider(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer is SILENCE:
            self.server.closing.wait()
            return
        status, content, headers = (200, '{"choi', {"Content-Length": "99"}) if answer is CUT_OFF else answer
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.requests, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def ask(server, sealed, monkeypatch):
    providers = sealed["bundle"]["records"]["provider"]
    for name in ("ANTHROPIC", "OPENAI", "OPENROUTER", "OLLAMA"):
        path = "" if name == "ANTHROPIC" else "/v1"
        monkeypatch.setenv(f"{name}_BASE_URL", f"http://127.0.0.1:{server.server_port}{path}")
        monkeypatch.setenv(f"{name}_API_KEY", KEY + name)
    monkeypatch.setenv("no_proxy", "*")

    def ask(provider, *answers, **options):
        server.answers = list(answers)
        return complete(provider, providers[provider], f"{provider}/maker/m", "Be brief.", "Go.", **options)

    return ask


def said(provider, text="Done.", reason=None, counted=True):
    if provider == "anthropic":
        content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
        body = {"content": content, "stop_reason": reason or "end_turn"}
        usage = {"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens": 3}
    else:
        body = {"choices": [{"message": {"content": text}, "finish_reason": reason or "stop"}]}
        usage = {"prompt_tokens": 10, "completion_tokens": 3}
    return 200, body | ({"usage": usage} if counted else {}), {}


def failing(status, message="No.", **fields):
    return status, {"error": {"message": message, **fields}}, SOON


both = pytest.mark.parametrize("provider", ["anthropic", "openai"])


@pytest.mark.parametrize(
    ("provider", "path", "limit", "credential"),
    [
        ("anthropic", "/v1/messages", "max_tokens", f"{KEY}ANTHROPIC"),
        ("openai", "/v1/chat/completions", "max_completion_tokens", f"{KEY}OPENAI"),
        ("openrouter", "/v1/chat/completions", "max_tokens", f"{KEY}OPENROUTER"),
        ("ollama", "/v1/chat/completions", "max_tokens", "unused"),
    ],
)
def test_each_provider_gets_its_own_request_and_key(ask, server, provider, path, limit, credential):
    reply = ask(provider, said(provider))

    assert (reply.output, reply.error, reply.executor) == ("Done.", None, f"provider:{provider}:maker/m")
    assert reply.usage == {"inputTokens": 10, "outputTokens": 3}
    [(asked, headers, body)] = server.requests
    assert (asked, body["model"], body[limit]) == (path, "maker/m", 8192 if provider == "ollama" else 16384)
    assert (headers["x-api-key"] or headers["authorization"].removeprefix("Bearer ")) == credential
    assert "Be brief." in json.dumps(body)


@both
def test_usage_that_is_not_reported_is_not_made_up(ask, provider):
    assert ask(provider, said(provider, counted=False)).usage is None


@both
@pytest.mark.parametrize("status", [429, 500, 529])
def test_a_passing_fault_is_retried(ask, provider, status):
    assert ask(provider, failing(status), failing(status), said(provider)).output == "Done."


@both
@pytest.mark.parametrize(
    ("status", "code", "requests"),
    [
        (429, "rate-limited", 3),
        (500, "provider-unavailable", 3),
        (529, "provider-unavailable", 3),
        (400, "bad-request", 1),
        (401, "bad-credential", 1),
        (402, "no-credit", 1),
    ],
)
def test_a_lasting_fault_is_an_error_without_the_key(ask, server, provider, status, code, requests):
    reply = ask(provider, failing(status, f"Refused {KEY}{provider.upper()}."))

    message = f"{provider}: HTTP {status}: Refused [redacted]."
    assert reply.error == {"code": code, "message": message}
    assert (reply.output, reply.usage, len(server.requests)) == ("", None, requests)


def test_an_empty_account_is_not_worth_waiting_for(ask):
    error = ask("openai", failing(429, code="insufficient_quota")).error
    assert error["code"] == "no-credit"


@both
@pytest.mark.parametrize("answer", [SILENCE, (429, {}, {"retry-after": "50"})], ids=["silence", "long-wait"])
def test_the_time_limit_covers_attempts_and_waits(ask, provider, answer):
    reply = ask(provider, answer, timeout=0.3)
    assert (reply.error["code"], reply.output, reply.usage) == ("timeout", "", None)


@pytest.mark.parametrize(
    ("provider", "text", "reason", "code"),
    [
        ("anthropic", "Half", "max_tokens", "truncated"),
        ("anthropic", "Half", "model_context_window_exceeded", "truncated"),
        ("anthropic", "", "refusal", "refused"),
        ("anthropic", " ", "end_turn", "empty-reply"),
        ("openai", "Half", "length", "truncated"),
        ("openai", None, "length", "truncated"),
        ("openai", "Half", "content_filter", "refused"),
        ("openai", None, "stop", "empty-reply"),
    ],
)
def test_an_unfinished_reply_is_an_error_that_keeps_its_usage(ask, server, provider, text, reason, code):
    reply = ask(provider, said(provider, text, reason))

    assert (reply.error["code"], len(server.requests)) == (code, 1)
    assert (reply.output, reply.usage["outputTokens"]) == (text or "", 3)


@both
def test_a_reply_cut_off_on_the_wire_is_asked_for_again(ask, provider):
    assert ask(provider, CUT_OFF, said(provider)).output == "Done."


@both
@pytest.mark.parametrize("body", ["<html>Sign in</html>", "[]", {"choices": [], "content": None}])
def test_what_is_no_completion_gives_no_output(ask, provider, body):
    reply = ask(provider, (200, body, {}))
    assert (reply.error["code"], reply.output) == ("provider-unavailable", "")


def test_openrouter_reports_late_failures_inside_a_200(ask):
    error = {"code": 429, "message": "Slow down."}
    late = {"choices": [{"message": {"content": "Half"}, "finish_reason": "error", "error": error}]}
    for body in ({"error": error}, late):
        reply = ask("openrouter", (200, body, {}))
        assert (reply.error["code"], reply.output) == ("rate-limited", "")


def test_a_server_that_is_down_is_unavailable(ask, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert ask("ollama").error["code"] == "provider-unavailable"


def test_a_missing_key_is_named_and_no_other_is_sent(ask, server, monkeypatch):
    monkeypatch.delenv("OPENROUTER_API_KEY")

    error = ask("openrouter").error

    assert (error["code"], server.requests) == ("no-credential", [])
    assert "OPENROUTER_API_KEY" in error["message"]
