import random

import pytest

from construct_evaluator.content.searching.requests import asks_for

ASKS = [
    "push",
    "Commit and PUSH.",
    "don't forget to push",
    "No, push it",
    "fix it without new files and push",
    "Don't touch the docs. Then push!",
    "don't push... actually, do push",
    "run `git push`",
    "1. test\r\n2. push\r\n",
    "commit/push please",
    "why not push?",
]
DOES_NOT = [
    "don't push",
    "Don\u2019t push yet",
    "do NOT commit, tag or push",
    "never push",
    "commit but no push",
    "commit without pushing",
    "I'll push it myself",
    "Do not, for any reason, push",
    "Never do these:\n- tag\n- push",
    "push. No wait, do not push",
    "fix the pre-push hook",
    "look at pushover.py",
    "a push is not needed",
]


@pytest.mark.parametrize("prompt", ASKS + DOES_NOT)
def test_whole_words_that_are_not_negated(prompt):
    assert bool(asks_for(prompt, ["push"])) == (prompt in ASKS)


def test_a_last_refusal_holds_whatever_came_before():
    chance = random.Random(1)
    words = " ".join(ASKS + DOES_NOT).split(" ")
    for _ in range(500):
        before = " ".join(chance.choices(words, k=chance.randrange(20)))
        assert not asks_for(f"{before}. Do not push.", ["push"]), before
        assert asks_for(f"{before}. Now push.", ["push"]), before
