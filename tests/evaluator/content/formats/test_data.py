"""The readers of data agree with the libraries, and `changed_keys` with a plain comparison."""

import json
import random
import tomllib

import pytest
import yaml

from construct_evaluator.content.formats.data.cursor import UnreadableError
from construct_evaluator.content.formats.data.keys import changed_keys, same, values_at
from construct_evaluator.content.formats.data.reading import documents_in

PIECES = [*"ab.-#:'\"\\[]{},&*!|>%=é\t\n ", "true", "12", "null", ": ", " #", "---", "😀"]


def text_of(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(6)))


def table_of(chance, depth=0):
    return {
        f"k{text_of(chance)}".replace("\n", ""): value_of(chance, depth) for _ in range(chance.randrange(5))
    }


def value_of(chance, depth):
    kind = chance.randrange(6 if depth < 3 else 4)
    if kind == 5:
        return table_of(chance, depth + 1)
    if kind == 4:
        return [value_of(chance, depth + 1) for _ in range(chance.randrange(4))]
    return [text_of(chance), chance.randrange(-99, 99), chance.randrange(99) / 8, chance.random() < 0.5][kind]


def as_toml(value, chance, names=()):
    """Each table is written under a header, with dotted keys or inline."""
    lines, later = [], []
    for name, inner in value.items():
        if isinstance(inner, dict) and chance.random() < 0.5:
            path = (*names, inline(name))
            later += [f"[{'.'.join(path)}] # note", as_toml(inner, chance, path)]
        elif isinstance(inner, dict) and inner and chance.random() < 0.5:
            lines += [f"{inline(name)} . {inline(key)} = {inline(one)}" for key, one in inner.items()]
        else:
            lines.append(f"{inline(name)} = {inline(inner)}")
    return "\n".join(lines + later)


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)} = {inline(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def as_yaml(value, chance):
    return yaml.safe_dump(
        value,
        default_flow_style=chance.choice([None, True, False]),
        default_style=chance.choice([None, None, None, '"', "'", "|", ">"]),
        width=chance.choice([10, 80]),
        allow_unicode=True,
    )


@pytest.mark.parametrize(
    ("name", "written", "library"), [("a.toml", as_toml, tomllib.loads), ("a.yml", as_yaml, yaml.safe_load)]
)
def test_a_file_is_read_as_the_library_reads_it(name, written, library):
    chance = random.Random(1)
    for _ in range(400):
        text = written({"first": 1, **table_of(chance)}, chance)
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
            assert documents_in(saved, name) == [library(text)], text


def test_damaged_toml_is_refused_or_read_as_the_library_reads_it():
    chance = random.Random(2)
    for _ in range(1500):
        text = as_toml({"first": 1, **table_of(chance)}, chance)
        at = chance.randrange(len(text))
        text = text[:at] + text_of(chance) + text[at + chance.randrange(3) :]
        try:
            expected = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            expected = None  # TOML 1.1 allows some of these.
        try:
            found = documents_in(text, "a.toml")
        except UnreadableError:
            found = None
        assert expected is None or found == [expected], text


def test_some_key_changes_exactly_if_the_data_does():
    chance = random.Random(3)
    for _ in range(1000):
        old = table_of(chance)
        new = {**old, **table_of(chance)} if chance.random() < 0.7 else dict(reversed(old.items()))
        keys = changed_keys([old], [new], ["**"])
        assert bool(keys) != same(old, new)
        assert all(changed_keys([old], [new], [key]) for key in keys if "{" not in key and '"' not in key)


@pytest.mark.parametrize(
    ("name", "text", "key", "values"),
    [
        ("a.yml", "a: &x {b: 1}\nc: {<<: *x, d: 2}\n", "c.*", [1, 2]),
        ("a.yml", "on: [push]\n---\non: [tag]\n", "on.0", ["push", "tag"]),
        ("a.YAML", "a: !Ref b\n", "a.!Ref", ["b"]),
        ("a.json", '{"deps": {"lodash.get": "4",}, /* c */}', "deps.lodash.get", ["4"]),
        ("setup.cfg", "[coverage:report]\nfail_under = 90\n", "coverage:report.fail_under", [90]),
        ("a.json", '{"\'tis": 1}', "'tis", [1]),
        ("Pipfile", '[packages]\nrich = "*"\n', "packages.*", ["*"]),
    ],
)
def test_the_value_at_a_key(name, text, key, values):
    assert values_at(documents_in(text, name), key) == values


ALIASES = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", "a = 1\na = 2\n", "line 2"),
        ("a.yml", "a:\n\tb: 1\n", "tab"),
        ("a.yml", ALIASES, "over 1,000,000 values"),
        ("a.yml", "[" * 5000, "nested too deeply"),
        ("a.toml", "#" * 2_000_001, "over 2,000,000 characters"),
        ("notes", "Some prose.", "not JSON"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_names_the_cause(name, text, cause):
    with pytest.raises(UnreadableError, match=cause):
        documents_in(text, name)
