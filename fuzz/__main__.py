"""Fuzz one parser with atheris (`pip install atheris`), or look for text that takes superlinear time."""

import argparse
import gc
import random
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

MEMORY_MB = 2048
REPEATS = 500
# Four times the text may take this many times as long, or else under SLOW seconds.
GROWTH = 9
SLOW = 0.05
_WORD = re.compile(rb'"[^"\n]*"|[\w-]+|\s+|.')


def _respoken(data: bytes, words: list[bytes], chance: random.Random) -> bytes:
    """The text with a few words or a line changed, which parses far more often than with a byte changed."""
    if chance.random() < 0.3:
        lines = data.split(b"\n")
        at = chance.randrange(len(lines))
        lines[at : at + chance.randint(1, 4)] = chance.sample(lines, chance.randint(0, 1))
        return b"\n".join(lines)
    parts = _WORD.findall(data)
    at, start = chance.randint(0, len(parts)), chance.randrange(len(words))
    parts[at : at + chance.randint(0, 3)] = words[start : start + chance.randint(0, 3)]
    return b"".join(parts)


def fuzz(name: str, seconds: int, folder: Path) -> None:
    import atheris

    with atheris.instrument_imports(include=["construct_evaluator", "construct_compiler"]):
        from fuzz.targets import TARGETS

        check, frames, pieces, samples = TARGETS[name]
        seeds = [frame.replace("…", piece) for frame in frames for piece in ["", *pieces]]
        if samples:
            texts = (file.read_text(encoding="utf-8") for file in Path(__file__).parents[1].glob(samples[0]))
            seeds += [seed.replace("⏎", "\n") for text in texts for seed in text.split(samples[1])]
        # Modules that load on demand must load here to be instrumented.
        for seed in seeds:
            check(seed)
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_text(seed, encoding="utf-8")
    limits = [f"-max_total_time={seconds}", f"-rss_limit_mb={MEMORY_MB}", "-timeout=10", "-max_len=600"]
    arguments = [
        sys.argv[0],
        str(folder / "corpus"),
        f"-artifact_prefix={folder}/",
        "-len_control=0",
        "-print_final_stats=1",
        *limits,
    ]
    words = _WORD.findall("\n".join(seeds).encode())

    def mutated(data: bytes, most: int, seed: int) -> bytes:
        chance = random.Random(seed)
        return _respoken(data, words, chance)[:most] if chance.random() < 0.7 else atheris.Mutate(data, most)

    atheris.Setup(arguments, lambda data: check(data.decode("utf-8", "replace")), custom_mutator=mutated)
    atheris.Fuzz()


def _seconds(check: Callable[[str], None], text: str) -> float:
    gc.disable()  # A full collection takes as long as a large text does.
    start = time.process_time()
    check(text)
    seconds = time.process_time() - start
    gc.enable()
    return seconds


def superlinear(name: str) -> int:
    from fuzz.targets import TARGETS

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MB << 20, MEMORY_MB << 20))
    check, frames, pieces, _ = TARGETS[name]
    found = 0
    for frame in frames:
        for piece in pieces:
            small, large = (_seconds(check, frame.replace("…", piece * REPEATS * n)) for n in (1, 4))
            if large > max(SLOW, GROWTH * small):
                print(f"{piece!r} in {frame!r}: {small:.2f} s, then {large:.2f} s", flush=True)
                found += 1
    return found


if __name__ == "__main__":
    options = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    options.add_argument("target", choices=["shell", "patch", "data", "front-matter", "policy", "jsonc"])
    options.add_argument("--growth", action="store_true", help="time repetitive text instead")
    options.add_argument("--seconds", type=int, default=90)
    options.add_argument("--keep", type=Path, help="the folder for the corpus and for failing inputs")
    given = options.parse_args()
    if given.growth:
        sys.exit(bool(superlinear(given.target)))
    fuzz(given.target, given.seconds, given.keep or Path(tempfile.mkdtemp(prefix="fuzz-")))
