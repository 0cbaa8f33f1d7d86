"""An edit whose files or text are unknown beforehand is put to the gates once it is done."""

import os

import pytest

from tests.evaluator.state.conftest import POLICY

RUFF = "line-length = 99\n"
PYPROJECT = '[project]\nversion = "11"\n[tool.ruff]\nline-length = 99\n'
OURS = """
gate built { on write "build/keep/**" deny "Built files are not edited." }
gate held { on write "held/**", "*.held" deny "Git ignores these." }
gate notes { on write "~/notes.txt" deny "These are private." }
gate trial { on write "trial.txt" when contains(added, "88") unknown pass warn "Careful." }
"""


@pytest.fixture
def policy():
    return POLICY.replace("minimal { }", "minimal { use quality }") + OURS


@pytest.fixture
def main(project, agent):
    project.write(".git/info/exclude", "held/\n*.held\n")
    project.write("ruff.toml", RUFF)
    project.write("pyproject.toml", PYPROJECT)
    project.write("vendor/x.c", "99\n")
    project.commit()
    return agent()


def edit(agent, file, script="s/99/88/"):
    """The file's name comes from a file, where no analysis of the command can see it."""
    agent.repo.write("build/name", str(file))
    return agent.shell(f'sed -i {script} "$(cat build/name | rev | rev)"')


def test_a_sweep_that_changes_a_lint_config_is_named(project, main):
    call = main.call(command="find . -name '*.toml' -exec sed -i s/99/88/ {} +")
    said = main.send("PreToolUse", **call)
    if said.verdict == "pass":
        project.run("bash", "-c", call["tool_input"]["command"])
        said = main.send("PostToolUse", **call, tool_response={})
    assert "config-protection" in said.text and "ruff.toml" in said.text


@pytest.mark.parametrize(
    ("file", "rule"),
    [
        ("vendor/x.c", "vendored"),
        ("vendor/new.c", "vendored"),
        ("ruff.toml", "config-protection"),
        ("pyproject.toml", "config-protection"),
        ("build/keep/out.js", "built"),
        ("held/deep/a.txt", "held"),
        ("alone.held", "held"),
        ("~/notes.txt", "notes"),
        ("trial.txt", "trial"),
    ],
)
def test_the_agent_is_told_at_once_of_a_gated_file(project, main, records, file, rule):
    file = project.root / os.path.expanduser(file)
    if not file.exists():
        project.write(file, "99\n")
    assert edit(main, file, "s/absent/x/").verdict == "pass"
    answer = edit(main, file)
    assert (answer.verdict, f"`{rule}`" in answer.text, file.name in answer.text) == ("warn", True, True)
    assert [record["moment"] for record in records("--rule", rule)] == ["after"]


def test_a_new_file_is_compared_too(project, main):
    project.write("build/name", "vendor/new.c")
    assert "vendor/new.c" in main.shell('echo x > "$(cat build/name | rev | rev)"').text


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("uncommitted", ["", "fix = true\n"])
def test_a_gate_sees_what_this_edit_changed_and_no_more(project, main, known, uncommitted):
    project.write("pyproject.toml", PYPROJECT + uncommitted)

    def change(script):
        if not known:
            return edit(main, "pyproject.toml", script)
        project.write("build/script", script)
        return main.shell("sed -i -f build/script pyproject.toml")

    assert change("s/11/12/").verdict == "pass"
    assert "[tool.ruff]" in change("s/99/88/").text


def test_putting_a_file_back_and_gits_own_work_are_not_blamed(project, main):
    assert edit(main, "vendor/x.c").verdict == "warn"
    assert edit(main, "vendor/x.c", "s/88/99/").verdict == "pass"
    project.git("switch", "-qc", "other")
    project.write("vendor/x.c", "newer\n")
    project.commit()
    project.write("build/name", "src/app.py")
    assert main.shell('git switch -q main && sed -i s/1/2/ "$(cat build/name | rev | rev)"').verdict == "pass"


def test_committing_in_the_same_call_hides_nothing(project, main):
    project.git("switch", "-qc", "topic")
    project.write("build/name", "ruff.toml")
    answer = main.shell('sed -i s/99/88/ "$(cat build/name | rev | rev)" && git commit -qam wider')
    assert "config-protection" in answer.text


def test_a_call_with_no_such_edit_keeps_no_note(project, main):
    for command in ("./put docs/a.md", "ls > out.log", "ls > out.log", "rm -r docs"):
        main.send("PreToolUse", **main.call(command=command))
    assert not list(project.state.glob("sessions/*/edits*"))


@pytest.mark.parametrize(
    "code",
    [
        "open(open('build/name').read(), 'a').write('z')",
        "from pathlib import Path\nfor name in open('build/name'): Path(name).write_text('z')",
        "from pathlib import Path\nfor file in map(Path, open('build/name')): file.open('w').write('z')",
        "import shutil; shutil.copy('ruff.toml', open('build/name').read())",
    ],
)
def test_a_snippet_that_computes_its_target_is_compared(project, main, code):
    project.write("build/name", "vendor/x.c")
    answer = main.shell(f'python3 -c "{code}"')
    assert (answer.verdict, "`vendored`" in answer.text) == ("warn", True)
