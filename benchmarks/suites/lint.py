"""Lint beside agnix and skillsaw, on the public collections in CONSTRUCT_TEST_DATA."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import CONSTRUCT, TOOLS, Bench, Command

_PEERS = TOOLS / "lint-peers"
_PACKAGES = ("agnix==0.59.3", "skillsaw==0.22.0")
_PARAGRAPH = "Read the module first, then say what it does and what could go wrong in it.\n\n"


def run(bench: Bench) -> None:
    if "CONSTRUCT_TEST_DATA" not in os.environ:
        print("Skipped: CONSTRUCT_TEST_DATA does not name a folder of unpacked public data.")
        return
    _install_peers()
    root, large = _corpus(bench, 1), _corpus(bench, 10)
    cache = bench.scratch / "cache"
    # Both Python tools get their bytecode, as they have once installed.
    env = {"XDG_CACHE_HOME": str(cache), "PYTHONPYCACHEPREFIX": str(bench.scratch / "bytecode")}
    ours = Command([CONSTRUCT, "lint"], root, env=env | {"PYTHONDONTWRITEBYTECODE": ""}, exits=(0, 1))
    agnix = replace(ours, argv=[_PEERS / "bin" / "agnix", "."])
    skillsaw = replace(ours, argv=[_PEERS / "bin" / "skillsaw", "lint", "."])
    cold = replace(ours, prepare=partial(shutil.rmtree, cache, ignore_errors=True))
    agent = min(root.glob("*/voltagent/categories/*/[a-z]*.md"))
    edited = replace(ours, prepare=partial(_edit, agent))
    staged = replace(edited, argv=[CONSTRUCT, "lint", agent])
    project = bench.repository("lint-project")
    bench.run(Command([CONSTRUCT, "init", "--hosts", "all"], project))
    source = project / ".construct/org/specialists/writer.md"
    _write(source, "---\nname: writer\ndescription: Writes the guides.\n---\nWrite the guides.\n")
    in_project = replace(ours, argv=[CONSTRUCT, "lint", source], cwd=project, prepare=partial(_edit, source))

    bench.compare("Cold lint of the public collections", cold, skillsaw, "skillsaw", 0.1, runs=5)
    bench.compare("Cold lint of the public collections", cold, agnix, "agnix", 2)
    bench.compare("The same after one edit", edited, agnix, "agnix", 1)
    bench.compare("One staged file in that repository", staged, goal=20)
    bench.compare("The same with no cache", replace(cold, argv=staged.argv), goal=20)
    bench.compare("One staged file in a project with every host", in_project, goal=20)
    bench.compare("Cold lint of ten copies", replace(cold, cwd=large), cold, "one copy", 12, runs=1)
    monorepo = _monorepo(bench)
    pair = replace(cold, cwd=monorepo), replace(agnix, cwd=monorepo)
    bench.compare("Cold lint of 50,000 files, 20 of them for agents", *pair, "agnix", runs=3)
    # agnix reports nothing on these, where we find faults in every prompt, so it is no measure.
    bench.compare("Cold lint of five agents of 900 kB", replace(cold, cwd=_long_agents(bench)), runs=3)


def _install_peers() -> None:
    if not all((_PEERS / "bin" / name).exists() for name in ("agnix", "skillsaw")):
        subprocess.run([sys.executable, "-m", "venv", _PEERS], check=True)
        subprocess.run([_PEERS / "bin" / "pip", "install", "--quiet", *_PACKAGES], check=True)


def _corpus(bench: Bench, copies: int) -> Path:
    root = bench.repository(f"collections-{copies}")
    for copy in range(copies):
        shutil.copytree(Path(os.environ["CONSTRUCT_TEST_DATA"], "collections"), root / f"copy-{copy}")
    bench.run(Command(["git", "add", "-A"], root))
    return root


def _monorepo(bench: Bench) -> Path:
    root = bench.repository("monorepo")
    for package in range(200):
        _write(root / f"packages/p{package}/README.md", f"# Package {package}\n" + _PARAGRAPH * 20)
        for file in range(250):
            _write(root / f"packages/p{package}/src/m{file // 10}/f{file}.ts", "export {}\n")
    for number in range(10):
        _write(root / f".claude/agents/a{number}.md", _agent(number, _PARAGRAPH * 20))
        _write(
            root / f".cursor/rules/r{number}.mdc", f"---\nglobs: packages/p{number}/**/*.ts\n---\nBe brief.\n"
        )
    bench.run(Command(["git", "add", "-A"], root))
    return root


def _long_agents(bench: Bench) -> Path:
    root = bench.repository("long-agents")
    files = sorted(Path(os.environ["CONSTRUCT_TEST_DATA"], "collections").rglob("*.md"))
    text = "".join(file.read_text() for file in files)
    for number in range(5):
        _write(root / f".claude/agents/a{number}.md", _agent(number, text[number * 900_000 :][:900_000]))
    return root


def _agent(number: int, prompt: str) -> str:
    return f"---\nname: a{number}\ndescription: Does job {number}.\ntools: Read, Grep\n---\n{prompt}"


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def _edit(file: Path) -> None:
    with file.open("a") as text:
        text.write("One more line.\n")
