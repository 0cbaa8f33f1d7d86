"""Tells, from within a git hook, that an agent is at work and its host's hooks are not running.

Whatever switched them off, the sign is the same: the command that started git left no record.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.git.install import listed_projects
from construct_evaluator.git.repository import Repository
from construct_evaluator.system.layout import CONFINED_MARK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle

# How far back a record counts. Where the shell does not name its session, any of the host's has to do.
_SESSION_SECONDS = 24 * 3600
_HOST_SECONDS = 3600
_PROBE_SESSION = "construct-doctor"


def hooks_off(repository: Repository, bundle: Bundle) -> list[str]:
    """A note for the agent to pass on. None in a person's shell, or if a tool hook has run."""
    if os.path.islink(CONFINED_MARK):
        return []  # The record is hidden from a confined command.
    # A host that was started from another's shell has the marks of both.
    sessions = {
        name: os.environ.get(host.get("shell_session", ""), "")
        for name, host in bundle.table("hosts").items()
        if any(os.environ.get(marker) for marker in host.get("shell_markers", ()))
    }
    # A session logs in the project that it started in, which may be another of this repository.
    listed = listed_projects(repository.checkout.common_dir)
    roots = [repository.root, *(os.path.normpath(f"{repository.top}/{project}") for project in listed)]
    if not sessions or any(_has_tool_record(root, sessions) for root in roots):
        return []
    repair = "run `construct doctor`"
    if sessions.keys().isdisjoint(bundle.section("hosts") or ()):
        repair = "add the host to `hosts` in construct.config.json and run `construct sync`"
    return [
        f"the hooks of this agent's host ({', '.join(sessions)}) are off: none has run for this session, "
        f"so its commands and edits are not checked. Tell the user to {repair}."
    ]


def _has_tool_record(root: str, sessions: dict[str, str]) -> bool:
    from construct_evaluator.state.audit.log import AuditLog

    seconds = _SESSION_SECONDS if all(sessions.values()) else _HOST_SECONDS
    oldest = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - seconds))
    for record in AuditLog(root).records(newest_first=True):
        if record.get("time", "") < oldest:
            break
        if record.get("moment") == "before" and _is_from(record, sessions):
            return True
    return False


def _is_from(record: dict[str, Any], sessions: dict[str, str]) -> bool:
    if record["host"] not in sessions or record["session"] == _PROBE_SESSION:
        return False
    return sessions[record["host"]] in ("", record["session"], record["agent_id"])
