"""`python -m benchmarks [SUITE...]`: prints each figure as a row of a Markdown table."""

import json
import os
import pkgutil
import tempfile
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import click

from benchmarks import suites
from benchmarks.measure import Bench

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]
_GIT_CONFIG = "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option("--json", "json_file", type=click.Path(path_type=Path), help="Also write the figures here.")
def main(names: tuple[str, ...], json_file: Path | None) -> None:
    figures = {}
    for name in names or SUITES:
        print(f"\n### {name}\n\n| What | Against | Ratio | Goal | ms | Peak MB |\n|---|---|---|---|---|---|")
        with tempfile.TemporaryDirectory(prefix="construct-bench-") as scratch:
            home = Path(scratch, "home")
            home.mkdir()
            (home / ".gitconfig").write_text(_GIT_CONFIG)
            os.environ["HOME"] = str(home)
            bench = Bench(Path(scratch).resolve())
            import_module(f"{suites.__name__}.{name}").run(bench)
        figures[name] = [asdict(row) for row in bench.rows]
        if json_file:
            json_file.write_text(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
