"""What a caller may ask of runs, whether they are kept here or behind a service."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

from construct_runtime.policy import Document
from construct_runtime.runs.events import events_of


class RunSource(ABC):
    @abstractmethod
    def start(self, request: object, surface: str) -> Document: ...

    @abstractmethod
    def status(self, run_id: str) -> Document: ...

    @abstractmethod
    def cancel(self, run_id: str) -> Document: ...

    @abstractmethod
    def recent(self, limit: int = 20) -> list[Document]:
        """Summaries, newest first."""

    @abstractmethod
    def watch(self, run_id: str) -> Iterator[Document | None]:
        """The record now and after each change, until the run ends or parks. None while nothing changes."""

    def wait(self, run_id: str, seconds: float = math.inf) -> Document:
        """The record once the run has ended or parked, or when the time is up."""
        deadline = time.monotonic() + seconds
        last: Document = {}
        for record in self.watch(run_id):
            last = record or last
            if last and time.monotonic() > deadline:
                break
        return last

    def events(self, run_id: str) -> Iterator[Document | None]:
        return events_of(self.watch(run_id))
