import re
from pathlib import Path

import pytest
from pydantic import ValidationError

from construct_compiler.analysis.testing.memory_world import MemoryWorld
from construct_compiler.source.tables.entries import SINGLE_ROLES, CommandEntry
from construct_compiler.source.tables.load import builtin_table, load_tables, parents_needed
from construct_compiler.source.tiers import Tier
from construct_evaluator import shell
from construct_evaluator.shell.commands import analyses
from construct_evaluator.shell.lower import lower_command
from tests.evaluator.shell.support import lower, project_world

TABLE = builtin_table("commands")


def test_every_built_in_entry_is_valid():
    for name, entry in TABLE.items():
        if name.startswith("service/"):
            continue  # Compiled from the `services` table.
        CommandEntry.model_validate(entry)
        assert entry.get("like", name) in TABLE
    # Under `spellings/`, a parent has only to be there.
    assert all(name.startswith("spellings/") and name in TABLE for name in parents_needed(TABLE, TABLE))


def with_entries(folder, text):
    (folder / "policy/tables").mkdir(parents=True)
    (folder / "policy/tables/commands.yaml").write_text(text)
    return load_tables([Tier("project", folder, "org")])


@pytest.mark.parametrize("name", ["stamp", "stamp db dump", "cargo xtask", "git lfs"])
def test_one_entry_teaches_a_command_or_a_subcommand(tmp_path, name):
    tables, problems = with_entries(tmp_path, f"{name}: {{operands: [write]}}")
    effects = lower_command(f"{name} out.txt", "/repo", project_world(), tables["commands"])
    assert (problems, effects[-1].kind, effects[-1].subject) == ([], "write", "out.txt")


@pytest.mark.parametrize("name", analyses.NAMES)
def test_every_analysis_that_an_entry_may_name_has_a_handler(name):
    table = {"tool": {"subcommands": True}, "tool do": {"analysis": name}}
    assert "unparsed" not in lower_command("tool do a", "/repo", project_world(), table)[0].facts


@pytest.mark.parametrize("role", SINGLE_ROLES)
def test_every_role_that_an_entry_may_name_has_a_handler(role):
    table = {"tool": {"operands": [role]}}
    assert lower_command("tool a=@b:c", "/repo", project_world(), table)[0].kind == "run"


def test_a_role_from_a_newer_table_gives_no_effect():
    effects = lower_command("tool a", "/repo", project_world(), {"tool": {"operands": ["teleport"]}})
    assert [effect.kind for effect in effects] == ["run"]


@pytest.mark.parametrize(
    ("entry", "command", "fact"),
    [
        ("shared/env-files: {words: [.vars]}", "cut -d= -f1 app.vars", "loaded"),
        ("shared/fork-loops: {words: [spawnForever]}", "node -e 'spawnForever()'", "multiplies"),
        ("shared/whole-folder: {count: 2}", "rm -r a b", "empties-project"),
    ],
)
def test_a_project_can_replace_the_shared_words(tmp_path, entry, command, fact):
    tables, problems = with_entries(tmp_path, entry)
    world = MemoryWorld({"a/x": "", "b/x": ""})
    builtin, own = (lower_command(command, "/repo", world, table) for table in (TABLE, tables["commands"]))
    assert not problems
    assert not any(effect.facts.get(fact) for effect in builtin)
    assert any(effect.facts.get(fact) for effect in own)


def test_every_shared_entry_is_used_and_every_one_that_is_used_exists():
    code = "".join(file.read_text() for file in Path(shell.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'(?:shared_words\("|"shared/)([a-z-]+)"', code))
    assert used == {name.removeprefix("shared/") for name in TABLE if name.startswith("shared/")}


def test_an_entry_that_is_like_no_other_is_refused(tmp_path):
    [problem] = with_entries(tmp_path, "wipe: {like: rimrf}")[1]
    assert problem.message == "in `wipe`, `like`: there is no entry `rimrf`; did you mean `rimraf`?"


def test_every_entry_lowers_whatever_words_it_is_given():
    for name in TABLE:
        groups = [group for listed in TABLE[name].get("options", {}).values() for group in listed]
        for option in ["", *(group.split()[0] for group in groups)]:
            for rest in ("", "''", 'a "$b" $(find .)'):
                assert lower(f"command {name} {option} {rest}")[1].kind == "run"


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"operands": ["wrte"]}, "`wrte` is not one of"),
        ({"options": {"write": ["output"]}}, "is not a list of options"),
        ({"when": [{"opaque": True}]}, "has"),
        ({"operand": []}, "Extra inputs"),
    ],
)
def test_a_wrong_entry_is_refused(entry, complaint):
    with pytest.raises(ValidationError, match=complaint):
        CommandEntry.model_validate(entry)
