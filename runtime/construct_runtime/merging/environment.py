"""What a run's child processes inherit, and what of their output may be kept."""

import os
import re

from construct_runtime.embedded.redaction import redacted
from construct_runtime.policy import builtin_policy

# With one of these, a child could decide its own run.
_AUTHORITY = ("CONSTRUCT_ORCHESTRATION_TOKEN", "CONSTRUCT_DASHBOARD_TOKEN", "CONSTRUCT_DATABASE_URL")
# Git sets these for its hooks. They would aim git at the user's checkout, whatever the folder.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_CREDENTIAL = re.compile(r"(^|_)(KEY|APIKEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


def inherited(*, credentials: bool = True) -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name not in _AUTHORITY + _GIT_PLACES and (credentials or not _CREDENTIAL.search(name))
    }


def scrub(text: str) -> str:
    """Hides this process's own credentials, and whatever else looks like one."""
    return str(redacted(text, builtin_policy()))
