"""The scripted model: plays each thread's turns and keeps what the host showed it."""

import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.hosts import wires
from tests.support.hosts.dialects import AGENT_OF


class Model:
    def __init__(self, threads):
        self.threads = threads
        self.results = {}
        self.seen = {thread: [] for thread in threads}
        self.tools = {}
        self.lock = threading.Lock()

    def answer(self, body, messages):
        opening = itertools.takewhile(lambda message: message[0] != "assistant", messages)
        markers = re.findall(r"\[\[thread:(\w+)]]", "\n".join(text for _, text in opening))
        thread = markers[-1] if markers else "main"
        tools = wires.tool_names(body)
        if thread == "main" and not tools:
            return "ok"  # The host wants a title or a summary.
        with self.lock:
            self.tools[thread] = tools
            self._note(thread, [*messages, ("system", json.dumps(body.get("tools"), ensure_ascii=False))])
            turn = self.threads[thread].pop(0) if self.threads[thread] else "done"
            for call in [] if isinstance(turn, str) else turn:
                self._name_agents(call.input)
            return turn

    def _note(self, thread, messages):
        for role, text in messages:
            if call := re.search(r"call_\d{6}", role):  # Gemini decorates ids.
                self.results.setdefault(call[0], text)
            if role != "assistant" and text not in self.seen[thread]:
                self.seen[thread].append(text)

    def _name_agents(self, arguments):
        if isinstance(arguments, dict) and str(arguments.get("targets", [""])[0]).startswith(AGENT_OF):
            spawned = self.results.get(arguments["targets"][0].removeprefix(AGENT_OF), "")
            arguments["targets"] = re.findall(r'"agent_id":"([^"]+)', spawned)


def serve(model):
    """Start the model on loopback and return its address."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            kind, reply = "application/json", '{"input_tokens": 1, "totalTokens": 1}'
            for ending, (read, write) in wires.WIRES.items():
                if self.path.partition("?")[0].endswith(ending):
                    kind, reply = "text/event-stream", wires.stream(write(model.answer(body, [*read(body)])))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(reply.encode())))
            self.end_headers()
            self.wfile.write(reply.encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
