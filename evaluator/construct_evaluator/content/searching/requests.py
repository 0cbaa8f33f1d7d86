"""Whether a prompt asks for something: it has the phrase as whole words, and not negated.

The words are English. In doubt a phrase counts as negated, since that costs only a question.
"""

from __future__ import annotations

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u02bc\u00b4\u2032\uff07", "'"),
        **dict.fromkeys('"\u201c\u201d\u00ab\u00bb*[]{}<>=', " "),
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("\u2013\u2014(),", " , "),
        **dict.fromkeys("!?;\u2026", " . "),
    }
)
_PAUSES = (",", "\n", ":")
# A hyphen after these makes another word of it, as in `pre-push`.
_PREFIXES = ("pre-", "post-", "non-", "no-", "anti-")
_NEGATIONS = frozenset(
    (
        *("not", "never", "no", "nor", "neither", "none", "nothing", "nobody", "cannot", "without"),
        *("dont", "doesnt", "didnt", "cant", "wont", "shouldnt", "mustnt", "neednt", "isnt"),
        *("avoid", "avoiding", "skip", "skipping", "refrain", "except", "forbidden", "before", "until"),
        *("instead of", "rather than", "hold off", "stop short", "wait to", "too early", "forget about"),
        # The person will do it.
        *("i'll", "i will", "i shall", "let me"),
    )
)
# These deny only a thing, so `and` starts another request: "fix it without new files and push".
_NARROW = ("no", "without", "nothing", "skip", "skipping", "before", "until")
# After a negation these undo it: "don't forget to push".
_UNDOING = ("forget", "hesitate", "only", "problem", "worries")
_NEW_CLAUSE = (".", "but", "so", "however")
_NEGATIONS_AFTER = (
    *("is not", "isn't", "are not", "aren't", "not needed", "not necessary", "not required", "not allowed"),
    *("not yet", "nothing", "is unnecessary", "is forbidden", "can wait", ": no", ": not", ": never"),
    *("myself", "it myself", "later", "it later"),
)
_LONGEST_LIST = 30


def asks_for(prompt: str, phrases: list[str]) -> list[str]:
    """The phrases that it asks for. Of several mentions the last decides, since people correct themselves."""
    words = _words(prompt)
    negated = _negated(words)
    return [phrase for phrase in phrases if _is_requested(_words(phrase)[:-1], words, negated)]


def _is_requested(wanted: list[str], words: list[str], negated: list[bool]) -> bool:
    for start in reversed(range(len(words)) if wanted else ()):
        end = start + len(wanted)
        if words[start] == wanted[0] and words[start:end] == wanted:
            following = " ".join(words[end : end + 3]) + " "
            return not (negated[start] or any(following.startswith(f"{one} ") for one in _NEGATIONS_AFTER))
    return False


def _words(text: str) -> list[str]:
    """Words in lower case, with a mark for each pause, sentence end and line end."""
    words = []
    for line in text.casefold().translate(_PLAIN).replace("n`t", "n't").replace("...", " , ").splitlines():
        pieces = line.split()
        if pieces and pieces[0].rstrip(".").isdigit():
            del pieces[0]  # The number of a list's item ends no sentence.
        for piece in pieces:
            words += _parts(piece.strip("'`_.:-@#")) if piece.strip("-,") else [","]
            if (mark := piece.rstrip("'`_")[-1:]) in (".", ":"):
                words.append(mark)
        words.append("\n")
    return words


def _parts(word: str) -> list[str]:
    if "." in word:
        return [word.rpartition("/")[2]]  # A file goes by its name.
    return [word] if word.startswith(_PREFIXES) else word.replace("/", " ").replace("-", " ").split()


def _negated(words: list[str]) -> list[bool]:
    """For each word, whether an earlier negation reaches it."""
    marks = []
    negation, is_spread = "", False
    for at, word in enumerate(words):
        marks.append(bool(negation))
        previous = words[at - 1] if at else ""
        is_correction = word == "actually" and previous in _PAUSES
        if (
            is_correction
            or word in _NEW_CLAUSE
            or (word == "and" and negation in _NARROW)
            or word == previous == "\n"
        ):
            negation, is_spread = "", False
        elif word in _PAUSES:
            # "Do not, for any reason, push", and "Never do these:" above a list.
            is_spread |= bool(negation) and negation != "no" and (previous == negation or word == ":")
            if not (is_spread or previous == "to" or (negation and _lists_more(words, at))):
                negation = ""
        elif word in _UNDOING and previous == negation:
            negation = ""
        elif previous != "why" and _is_negation(word, previous):
            negation = word
    return marks


def _is_negation(word: str, previous: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't") or f"{previous} {word}" in _NEGATIONS


def _lists_more(words: list[str], at: int) -> bool:
    """Whether a comma parts the items of a list: "don't commit, push or tag", "don't commit, push, tag"."""
    if words[at] != ",":
        return False
    rest = words[at + 1 : at + _LONGEST_LIST]
    rest = rest[: next((end for end, word in enumerate(rest) if word in (*_NEW_CLAUSE, "\n")), len(rest))]
    return "or" in rest or "nor" in rest or "," in rest[:2] or words[max(at - 2, 0)] == ","
