import json
import os
import shutil
import sys
from dataclasses import dataclass

import pytest

from construct_evaluator.system.layout import LAUNCHER
from tests.support.hosts.tools import unavailable
from tests.support.repo import Repo
from tests.support.template import committed_project

POLICY = """
gate frozen {
  on write "vendor/**", "**/*.lock.json"
  deny "This is frozen."
}

gate private {
  on read "keys/**", "**/*.secret", "~/diary.txt"
  deny "This is private."
}

gate careful {
  on write "migrations/**"
  ask "Is this safe?"
}

gate no-todo {
  on write "notes/**"
  when contains(added, "TODO")
  deny "Finish it."
}

fence offline for cx-designer {
  deny fetch
}
"""
FILES = {
    ".construct/org/policy/main.cx": POLICY,
    ".gitignore": "data/\nbuild/\n",
    "src/app.py": "answer = 42\n",
    "tests/test_app.py": "def test_app():\n    assert 6 * 7 == 42\n",
    "docs/reviews/first.md": "Fine.\n",
    "vendor/lib.c": "int lib;\n",
    "keys/deploy": "hidden words\n",
    "data/rows.csv": "1,2\n",
    "SECURITY.md": "Write to us.\n",
}


@dataclass
class Confined(Repo):
    """`user` is what goes before a command to run it as another user."""

    user: tuple = ()

    def command(self, *argv, agent=None, options=()):
        actor = ["--as", agent] if agent else []
        return [*self.user, "sh", f"{self.root}/{LAUNCHER}", "exec", *actor, *options, "--", *argv]

    def exec(self, *argv, agent=None, options=(), **more):
        return self.run(*self.command(*argv, agent=agent, options=options), **more)

    def configure(self, **settings):
        self.write(
            "construct.config.json", json.dumps(json.loads(self.read("construct.config.json")) | settings)
        )
        return self.construct("sync")

    def sh(self, script, **more):
        return self.exec("sh", "-ec", script, **more)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    if not shutil.which("bwrap"):
        unavailable("bubblewrap is not installed")
    return committed_project(tmp_path_factory, FILES)


@pytest.fixture
def project(template, tmp_path):
    return Confined(shutil.copytree(template, tmp_path.resolve() / "project", symlinks=True))


@pytest.fixture(params=["root", "ordinary"])
def as_each_user(request, project):
    """Whichever of the two we are not is a user in a namespace, who owns the same files."""
    if (request.param == "root") != (os.geteuid() == 0):
        number = 0 if request.param == "root" else 1000
        project.user = ("unshare", f"--map-user={number}", f"--map-group={number}")
    return project


@pytest.fixture
def path_without_bubblewrap(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("sh", "git", "touch", "true"):
        (folder / name).symlink_to(shutil.which(name))
    (folder / "python3").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(folder))
    return folder
