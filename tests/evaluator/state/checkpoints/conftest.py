import json
import os
import stat

import pytest


@pytest.fixture
def policy():
    return 'profile ours extends minimal { }\nfence writer for cx-writer { allow write "docs/**" }\n'


@pytest.fixture
def work(project):
    """A project with a person's edit, an untracked folder and ignored data."""
    project.write(".git/info/exclude", ".env\ndata/\nnode_modules/\n*.sqlite3*\n")
    project.write("src/app.py", "x = 1\nan_idea = 'not committed'\n")
    project.write("photos/one.jpg", b"\xff\xd8 holiday")
    project.write(".env", "KEY=hunter2-private\nHOST=db\nPORT=1\n").chmod(0o600)
    project.write("data/rows.csv", "a,b\n1,2\n")
    return project


@pytest.fixture
def main(work, agent):
    return agent()


@pytest.fixture
def run():
    """A call that the person says yes to if asked. Gives the answers before and after it."""

    def call(agent, command, reports_end=True):
        made = agent.call(command=command)
        before = agent.send("PreToolUse", **made)
        assert before.verdict != "deny", before.text
        agent.repo.run("bash", "-c", command, cwd=agent.cwd)
        return before, agent.send("PostToolUse", **made, tool_response={}) if reports_end else None

    return call


@pytest.fixture
def script(run, tmp_path):
    """Runs commands from a program that the hook cannot see into."""

    def call(agent, commands, **options):
        (tmp_path / "tool.mk").write_text("all:\n\t" + commands + "\n")
        return run(agent, f"make -s -f {tmp_path}/tool.mk", **options)

    return call


@pytest.fixture
def listed(project):
    return lambda: json.loads(project.construct("undo", "--json").stdout)["checkpoints"]


@pytest.fixture
def picture():
    """Each path under a folder with its mode and content, outside the project's own git folder."""

    def take(root):
        found = {}
        for folder, folders, files in os.walk(root):
            if folder == str(root) and ".git" in folders:
                folders.remove(".git")
            for name in (*folders, *files):
                path = os.path.join(folder, name)
                mode = os.lstat(path).st_mode
                content = os.readlink(path) if stat.S_ISLNK(mode) else None
                if stat.S_ISREG(mode):
                    with open(path, "rb") as file:
                        content = file.read()
                found[os.path.relpath(path, root)] = oct(mode), content
        return found

    return take
