"""Sessions in the shapes that Claude Code and Codex record."""

import itertools
import json

_numbers = itertools.count(1)


class _Session:
    def __init__(self):
        self.rows = []

    def text(self):
        return "".join(json.dumps(row) + "\n" for row in self.rows)

    def save(self, file):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self.text())
        return file

    def _add(self, **row):
        self.rows.append({"timestamp": f"2026-01-01T00:00:00.{next(_numbers):09}Z", **row})


class ClaudeSession(_Session):
    def __init__(self, cwd="/home/dev/shop", session="one", **marks):
        super().__init__()
        self.marks = {"cwd": cwd, "sessionId": session, "gitBranch": "feature/x", **marks}

    def say(self, role, content, **more):
        self._add(type=role, message={"role": role, "content": content}, **self.marks, **more)
        return self

    def call(self, tool, arguments, error=None, details=None):
        call_id = f"toolu_{next(_numbers)}"
        self.say("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
        result = {
            "type": "tool_result",
            "tool_use_id": call_id,
            "content": error or "",
            "is_error": bool(error),
        }
        return self.say("user", [result], toolUseResult=details or {})

    def shell(self, command, error=None):
        return self.call("Bash", {"command": command}, error)


class CodexSession(_Session):
    def __init__(self, cwd="/home/dev/shop", **meta):
        super().__init__()
        self._add(type="session_meta", payload={"id": "thread", "cwd": cwd, **meta})

    def item(self, **payload):
        self._add(type="response_item", payload=payload)
        return self

    def say(self, role, text):
        return self.item(type="message", role=role, content=[{"type": "input_text", "text": text}])

    def call(self, tool, arguments, output=""):
        call_id = f"call_{next(_numbers)}"
        self.item(type="function_call", name=tool, arguments=json.dumps(arguments), call_id=call_id)
        return self.item(type="function_call_output", call_id=call_id, output=output)
