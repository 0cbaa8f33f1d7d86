"""Finds transcripts, and joins those of one session: the main agent's and its subagents'."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice
from pathlib import Path

from construct_compiler.authoring.replay.transcripts.claude import ClaudeReader
from construct_compiler.authoring.replay.transcripts.codex import CodexReader
from construct_compiler.authoring.replay.transcripts.steps import Reader, Step, text_at
from construct_compiler.base.files.json_lines import files_in, objects_in
from construct_evaluator.model.events import PROMPT, STOP

_READERS = (ClaudeReader, CodexReader)
_ROWS_TO_TELL_THE_HOST = 200


@dataclass
class Session:
    """`agents` has the name of each subagent by its id, once the steps are read."""

    reader: type[Reader]
    id: str
    files: list[Path] = field(default_factory=list)
    agents: dict[str, str] = field(default_factory=dict)

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files)

    def steps(self, skipped: Counter[str]) -> list[Step]:
        """In the order of time, and with only those messages that end a turn."""
        files = [self._steps_in(file, skipped) for file in self.files]
        kept: list[Step] = []
        message = None
        for step in merge(*files, key=lambda step: step.time):
            if step.moment == STOP:
                message = step
                continue
            if message and step.moment == PROMPT:
                kept.append(message)
            message = message if step.agent_id else None
            kept.append(step)
        return [*kept, message] if message else kept

    def _steps_in(self, file: Path, skipped: Counter[str]) -> list[Step]:
        reader, steps, name = self.reader(), [], str(file)
        for line, row in objects_in(file, reader.marks):
            if row is None:
                skipped["lines"] += 1
                continue
            for step in reader.read(row):
                step.file, step.line = name, line
                steps.append(step)
        skipped["scripts"] += len(reader.unseen)
        self.agents |= reader.agents | _named_beside(file)
        return steps


def find_sessions(paths: Iterable[Path], skipped: Counter[str]) -> list[Session]:
    sessions: dict[tuple[type[Reader], str], Session] = {}
    for file in files_in(paths, (".jsonl",)):
        try:
            key = next(_owners(file), None)
        except OSError:
            key = None
        if key:
            sessions.setdefault(key, Session(*key)).files.append(file)
        else:
            skipped["files"] += 1
    return list(sessions.values())


def _owners(file: Path) -> Iterator[tuple[type[Reader], str]]:
    for _, row in islice(objects_in(file), _ROWS_TO_TELL_THE_HOST):
        for reader in _READERS:
            if row and (session := reader.session_of(row)) is not None:
                yield reader, session or str(file)


def _named_beside(file: Path) -> dict[str, str]:
    """Claude Code keeps a subagent's name in a file beside its transcript."""
    try:
        meta = json.loads(file.with_suffix(".meta.json").read_bytes())
    except (OSError, ValueError):
        return {}
    name = text_at(meta, "agentType") if isinstance(meta, dict) else ""
    return {file.stem.removeprefix("agent-"): name} if name else {}
