"""What a run's child processes inherit."""

import os

from construct_runtime.redaction import credential_variables

# With one of these, a child could decide its own run.
_AUTHORITY = ("CONSTRUCT_ORCHESTRATION_TOKEN", "CONSTRUCT_DASHBOARD_TOKEN", "CONSTRUCT_DATABASE_URL")
# Git sets these for its hooks. They would aim git at the user's checkout, whatever the folder.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def inherited(*, credentials: bool = True) -> dict[str, str]:
    withheld = {*_AUTHORITY, *_GIT_PLACES, *(() if credentials else map(os.fsdecode, credential_variables()))}
    return {name: value for name, value in os.environ.items() if name not in withheld}
