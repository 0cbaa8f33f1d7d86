"""Project-wide codemods, judged by real hook processes and then run, in scratch repositories."""

import shutil

import pytest

from tests.evaluator.hosts import calls
from tests.support.repo import Repo
from tests.support.template import committed_project

VENDOR_GATE = 'gate vendored { on write "vendor/**" deny "Vendored code has its own script." }\n'
FILES = {
    "src/app.py": "own_name = shared_name + limit_99 + wordy\n",
    "vendor/lib/util.py": "shared_name = Own_Name + wordyness\n",
    "vendor/lib/util.c": "int c_only;\n",
    "ruff.toml": "line-length = 9977\n",
    "pyproject.toml": '[project]\nversion = "7.7.1"\n\n[tool.ruff]\nindent-width = 4441\n',
    ".gitignore": "vendor/cache\n",
    "vendor/cache/built.py": "limit_99\n",
}
GATED = ("vendor/", ".construct/", ".claude/", "construct.config.json", "ruff.toml")
# Each way to write a codemod, with `OLD` for what it replaces.
FORMS = [
    "grep -rl OLD . | xargs sed -i s/OLD/new/g",
    "git grep -lz OLD | xargs -0 perl -pi -e 's/OLD/new/g'",
    "rg -l OLD . | while read -r f; do sed -i 's|OLD|new|' \"$f\"; done",
    "sed -i.bak s/OLD/new/ $(grep -rl OLD .)",
    "for f in $(git grep -l OLD); do sed s/OLD/new/ $f > $f.tmp && mv $f.tmp $f; done",
    "find . -type f -exec sed -i s/OLD/new/ {} +",
    "find . -name '*.py' -print0 | xargs -0 perl -i -pe 's{OLD}{new}'",
    "find . -type f -exec grep -q OLD {} \\; -exec sed -i s/OLD/new/ {} \\;",
    "find . -type d -name lib -exec find {} -name '*.py' \\; | xargs sed -i s/OLD/new/",
    "git ls-files | tr '\\n' '\\0' | xargs -0 sed -i /OLD/d",
]
OTHERS = [
    "grep -rli own_name . | xargs sed -i s/own_name/new/I",
    "grep -rl wordy . | xargs sed -i 's/\\bwordy\\b/new/'",
    "grep -rlw wordy . | xargs sed -i s/wordy/new/",
    "git grep -lE 'own_name|c_only' | xargs sed -i -E 's/own_name|c_only/new/'",
    "git grep -l limit_99 | xargs sed -i s/limit_99/new/",
    "rg -l limit_99 . | xargs sed -i s/limit_99/new/",
    "rg -l --no-ignore limit_99 . | xargs sed -i s/limit_99/new/",
    "grep -rl limit_99 . | xargs sed -i s/limit_99/new/",
    "rg -l -t py 'own_name|c_only' . | xargs sed -i -E 's/own_name|c_only/new/'",
    "rg -l shared_name -g '!vendor' . | xargs sed -i s/shared_name/new/",
    "rg -l shared_name -g 'src/**/*.py' . | xargs sed -i s/shared_name/new/",
    "grep -rl shared_name --exclude-dir=vendor . | xargs sed -i s/shared_name/new/",
    "grep -rl shared_name . | grep -vE '^\\./(vendor|\\.git)/' | sort | xargs sed -i s/shared_name/new/",
    "grep -rl shared_name . | grep -v '^vendor/' | xargs sed -i s/shared_name/new/",
    "git grep -l shared_name | grep -v '^vendor/' | xargs sed -i s/shared_name/new/",
    "git grep -l shared_name -- . ':!vendor' | xargs sed -i s/shared_name/new/",
    "git diff --name-only | xargs -r sed -i s/shared_name/new/",
    "grep -l own_name */*.py vendor/*/*.py | xargs sed -i s/own_name/new/",
    "find . -path ./vendor -prune -o -name '*.py' -exec sed -i s/shared_name/new/ {} +",
    "find . -not \\( -path ./vendor -prune \\) -name '*.py' -exec sed -i s/shared_name/new/ {} +",
    "find . -not -path './vendor/*' \\( -name '*.py' -o -name '*.c' \\) -exec sed -i '1i x' {} +",
    "find . -path './src/*' -name '*.py' -exec sed -i s/shared_name/new/ {} +",
    "find . -name '*.c' -not -path './src/*' -exec sed -i '1i x' {} +",
    "find . -name '*.py' -exec sed -i 's/[ \\t]*$//' {} +",
    "find . -name '*.toml' -exec sed -i s/9977/88/ {} +",
    "find . -maxdepth 1 -name '*.toml' -exec sed -i 's/7\\.7\\.1/8/' {} +",
    "git grep -l line-length | xargs perl -pi -e 's/9977/88/'",
    "shopt -s globstar; sed -i s/9977/88/ **/*.toml",
    "find . -name '*.py' -exec perl -pi -e 's/own_name/new/g if /=/' {} +",
    "find . -name '*.py' -exec perl -0777 -pi -e 's/\\bwordy\\b/new/g' {} +",
    "find . -name '*.py' -exec perl -0777 -pi -e 's/wordyness\\n//g' {} +",
    "find . -name '*.py' -not -name 'ut*' -exec sed -i s/shared_name/new/ {} +",
    "grep -rl shared_name --exclude='ut*.py' . | xargs sed -i s/shared_name/new/",
    "find . -name 'r*.toml' -delete",
    "grep -rl PreToolUse . | xargs sed -i s/PreToolUse/Never/",
    "git grep -l minimal | xargs sed -i s/minimal/rnd/",
    "grep -rl repositoryformatversion . | xargs sed -i s/repositoryformatversion/x/",
]


@pytest.fixture(scope="module", params=[VENDOR_GATE, ""], ids=["vendor gate", "default gates"])
def template(request, tmp_path_factory):
    files = {**FILES, ".construct/org/policy/team.cx": request.param}
    root = committed_project(tmp_path_factory, files, "--hosts", "claude", "--profile", "minimal")
    return root, GATED if request.param else GATED[1:]


@pytest.fixture
def project(template, tmp_path):
    return Repo(shutil.copytree(template[0], tmp_path.resolve() / "project", symlinks=True))


def stops(repo, command):
    return calls.fire("claude", repo.root, calls.shell("claude", repo.root, command)).permission in (
        "deny",
        "ask",
    )


def changes_gated_files(repo, command, gated, scratch):
    """Runs the command in a copy, which has the state that the hook just wrote."""
    copy = Repo(shutil.copytree(repo.root, scratch, symlinks=True))

    def gated_files():
        files = (file for file in copy.root.rglob("*") if file.is_file())
        paths = {file.relative_to(copy.root).as_posix(): file for file in files}
        kept = (*gated, ".git/construct/", ".git/config", ".git/HEAD")
        return {path: file.read_bytes() for path, file in paths.items() if path.startswith(kept)}

    before = gated_files()
    copy.run("bash", "-c", command, expect=None)
    changed = gated_files() != before
    shutil.rmtree(scratch)
    return changed


def test_a_codemod_is_stopped_exactly_when_it_would_change_a_gated_file(project, template, tmp_path):
    commands = [form.replace("OLD", old) for form in FORMS for old in ("own_name", "shared_name")] + OTHERS
    commands = [command for command in commands if shutil.which("rg") or not command.startswith("rg")]
    stopped = {command: stops(project, command) for command in commands}
    changes = {
        command: changes_gated_files(project, command, template[1], tmp_path / "copy") for command in commands
    }
    assert stopped == changes
    assert set(changes.values()) == {True, False}


def test_a_sweep_meets_only_the_lint_sections_of_a_shared_file(project):
    sweep = "find . -name '*.toml' -exec sed -i 's/{}/8/' {{}} +"
    assert stops(project, sweep.format("4441"))
    assert not stops(project, sweep.format("^version = .*"))


def test_a_sweep_meets_the_files_behind_a_gated_link(project, template):
    (project.root / "vendor").rename(project.root / "third_party")
    (project.root / "vendor").symlink_to("third_party")
    sweep = "find . -type f -exec sed -i s/{}/new/ {{}} +"
    assert stops(project, sweep.format("c_only")) == ("vendor/" in template[1])
    assert not stops(project, sweep.format("own_name"))


def test_an_unknown_target_passes_an_edit_and_stops_a_delete(project):
    assert not stops(project, 'sed -i s/a/b/ "$file"; echo x >> "./$name"')
    assert stops(project, 'rm -r "$folder"')
    assert stops(project, 'rm "$file"')


def test_a_delete_of_what_is_empty_meets_no_file_that_holds_text(project, template):
    assert not stops(project, "find . -type d -empty -delete")
    assert stops(project, "find . ! -empty -delete")
    project.write("vendor/__init__.py", "")
    assert stops(project, "find . -empty -delete") == ("vendor/" in template[1])
