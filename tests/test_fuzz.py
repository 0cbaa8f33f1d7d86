"""Each parser on the fuzzer's seeds, and on the texts that it has found faults with."""

import pytest

from fuzz.targets import TARGETS

FOUND = [
    ("jsonc", "\v"),
    ("jsonc", '{\n"a": 1 // a no-break space:\xa0\n}'),
    ("policy", "contract a from b to c { output { not not } }"),
    ("patch", "*** Update File: a\n+a\n" * 20_000),
    ("shell", "python -c 'open(" + "a;" * 40_000 + ")'"),
]


@pytest.mark.parametrize("name", TARGETS)
def test_seeds(name):
    check, frames, pieces, _ = TARGETS[name]
    for frame in frames:
        for piece in pieces:
            check(frame.replace("…", piece * 3))


@pytest.mark.parametrize(("name", "text"), FOUND, ids=range(len(FOUND)))
def test_found(name, text):
    TARGETS[name].check(text)
