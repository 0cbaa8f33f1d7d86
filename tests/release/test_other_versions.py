"""A clone whose generated files were written by another release."""

import json
import os
import shutil

import pytest

import construct_evaluator
from construct_compiler.doctor.probe import probe
from tests.support.repo import CHECKOUT

MINE = {".claude/agents/mine.md": b"Mine.\n", "CLAUDE.md": b"My notes.\n"}
OWN = ".construct/generated"


def written_by(release, repo, tmp_path):
    """Commits the example as a copy of this code that calls itself `release` syncs it."""
    package = tmp_path / "other" / "construct_evaluator"
    shutil.copytree(construct_evaluator.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    version = package / "__init__.py"
    version.write_text(version.read_text().replace(construct_evaluator.__version__, release))
    (package / "only_in_that_release.py").touch()
    shutil.copytree(CHECKOUT / "examples/demo", repo.root, dirs_exist_ok=True)
    for path, content in MINE.items():
        repo.write(path, content)
    repo.construct("init", env=os.environ | {"PYTHONPATH": str(package.parent)})
    repo.git("add", "-A")
    repo.git("commit", "-qnm", "Adopt")
    shutil.rmtree(repo.root / ".construct/state")
    return repo.files()


def test_an_older_releases_files_enforce_until_one_sync_replaces_them(repo, tmp_path):
    before = written_by("0.0.1", repo, tmp_path)
    assert probe("claude", repo.root) is None
    assert "from Construct 0.0.1" in repo.construct("sync", "--check", expect=1).stderr
    assert "from Construct 0.0.1" in repo.construct("sync").stderr
    repo.construct("sync", "--check")
    after = repo.files()
    assert f"{OWN}/construct_evaluator/only_in_that_release.pysrc" in before.keys() - after.keys()
    assert all(path.startswith(OWN) for path in before if before[path] != after.get(path))


def test_a_newer_releases_files_enforce_and_are_not_undone(repo, tmp_path):
    before = written_by("99.0.0", repo, tmp_path)
    for command in (["sync"], ["sync", "--check"], ["init", "--hosts", "all"], ["profile", "use", "rnd"]):
        refusal = repo.construct(*command, expect=2).stderr
        assert "from Construct 99.0.0" in refusal and "upgrade construct-policy" in refusal
    assert "upgrade construct-policy" in repo.construct("doctor", expect=1).stdout
    assert repo.files() == before
    assert probe("claude", repo.root) is None
    repo.construct("uninstall")
    assert repo.files().items() >= MINE.items()


@pytest.mark.parametrize(
    ("path", "key", "commands"),
    [
        (f"{OWN}/manifest.json", "version", ["sync --force", "uninstall --force", "import"]),
        ("construct.config.json", "version", ["sync --force", "test", "import"]),
        (f"{OWN}/bundle.json", "format", ["check --staged", "check --range HEAD..HEAD"]),
    ],
)
def test_a_later_format_asks_for_an_upgrade_and_changes_nothing(repo, tmp_path, path, key, commands):
    written_by("99.0.0", repo, tmp_path)
    repo.write(path, json.dumps(json.loads(repo.read(path)) | {key: 99}))
    repo.git("-c", "core.hooksPath=/dev/null", "commit", "-qam", "Upgrade")
    before = repo.files()
    for command in commands:
        assert "upgrade construct-policy" in repo.construct(*command.split(), expect=2).stderr.lower()
    assert repo.files() == before
