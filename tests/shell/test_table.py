import pytest
from pydantic import ValidationError

from construct_compiler.tables.commands import Entry
from construct_compiler.tables.load import builtin_table
from tests.shell.support import lower

TABLE = builtin_table("commands")


def test_every_built_in_entry_is_valid():
    for name, entry in TABLE.items():
        Entry.model_validate(entry)
        assert entry.get("like", name) in TABLE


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
        Entry.model_validate(entry)
