"""Reads Claude Code's transcripts, which lie in `~/.claude/projects`.

A subagent's rows are in a file of their own, or marked as a side chain, or wrapped in rows of progress.
"""

import re

from construct_compiler.authoring.replay.transcripts.steps import (
    Reader,
    Row,
    Step,
    blocks_of,
    object_at,
    text_at,
    words_of,
)
from construct_evaluator.model.events import BEFORE, PROMPT, STOP

_EXIT_STATUS = re.compile(r"(?:Error: )?Exit code (-?\d{1,9})")
_SLASH_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)")
# Kept as the person's messages, though they raise no prompt hook.
_NO_PROMPT = ("[Request interrupted", "<bash-")


class ClaudeReader(Reader):
    host = "claude"
    marks = (b'"user"', b'"assistant"', b'"queued_command"')

    @staticmethod
    def session_of(row: Row) -> str | None:
        is_message = row.get("type") in ("user", "assistant") and "message" in row
        return text_at(row, "sessionId") if is_message else None

    def read(self, row: Row) -> list[Step]:
        if row.get("type") == "progress":
            row = self._unwrapped(row)
        agent_id = text_at(row, "agentId") or ("side chain" if row.get("isSidechain") else "")
        place = (text_at(row, "timestamp"), text_at(row, "cwd"), text_at(row, "gitBranch"), agent_id)
        content = object_at(row, "message").get("content")
        if row.get("type") == "assistant":
            if agent_id and (name := text_at(row, "attributionAgent")):
                self.agents[agent_id] = name
            calls = [one for one in blocks_of(content) if one.get("type") == "tool_use"]
            said = "" if calls or agent_id else words_of(content)
            return (
                [Step(STOP, *place, said)]
                if said
                else [self._call(one, Step(BEFORE, *place)) for one in calls]
            )
        if object_at(row, "attachment").get("type") == "queued_command":
            content = row["attachment"].get("prompt")
        elif row.get("type") != "user":
            return []
        results = [one for one in blocks_of(content) if one.get("type") == "tool_result"]
        for result in results:
            self._complete(result, object_at(row, "toolUseResult"))
        if results or agent_id or row.get("isMeta") or row.get("isCompactSummary"):
            return []
        text = words_of(content)
        if text.startswith("<command-"):
            text = " ".join(_SLASH_COMMAND.findall(text))
        return [] if not text or text.startswith(_NO_PROMPT) else [Step(PROMPT, *place, text)]

    def _unwrapped(self, row: Row) -> Row:
        data = object_at(row, "data")
        if data.get("type") not in ("agent_progress", "skill_progress"):
            return {}
        agent_id = text_at(data, "agentId") or text_at(row, "parentToolUseID")
        self._name(agent_id, self.calls.get(text_at(row, "parentToolUseID")))
        return {**row, **object_at(data, "message"), "agentId": agent_id}

    def _name(self, agent_id: str, dispatch: Step | None) -> None:
        if agent_id and dispatch:
            self.agents[agent_id] = text_at(dispatch.arguments, "subagent_type") or "general-purpose"

    def _call(self, block: Row, step: Step) -> Step:
        step.tool, step.call_id = text_at(block, "name"), text_at(block, "id")
        step.arguments = object_at(block, "input")
        self.calls[step.call_id] = step
        return step

    def _complete(self, result: Row, details: Row) -> None:
        step = self.calls.get(text_at(result, "tool_use_id"))
        if step is None:
            return
        if result.get("is_error"):
            exited = _EXIT_STATUS.match(words_of(result.get("content")))
            step.went_ahead, step.status = bool(exited), int(exited[1]) if exited else None
            return
        goes_on = details.get("backgroundTaskId") or step.arguments.get("run_in_background")
        has_failed = details.get("interrupted") or details.get("returnCodeInterpretation")
        step.status = None if goes_on else int(bool(has_failed))
        self._name(text_at(details, "agentId"), step)
        if path := text_at(step.arguments, "file_path"):
            step.found[path] = _as_found(details, words_of(result.get("content")))


def _as_found(details: Row, answer: str) -> str | bool:
    if details.get("type") == "create" or answer.startswith("File created"):
        return False
    shown = object_at(details, "file")
    is_whole = shown.get("startLine") == 1 and shown.get("numLines") == shown.get("totalLines")
    texts = (
        details.get("originalFile"),
        details.get("originalFileContents"),
        is_whole and shown.get("content"),
    )
    # The text of a large file is left out, or empty.
    return next((text for text in texts if text and isinstance(text, str)), True)
