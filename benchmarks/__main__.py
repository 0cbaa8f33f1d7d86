"""`python -m benchmarks [SUITE...]`: prints each figure as a row of a Markdown table."""

import os
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks import suites
from benchmarks.measure import Bench
from benchmarks.page import HEADING, write_page

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]
_GIT_CONFIG = "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--page", type=click.Path(exists=True, path_type=Path), help="Write the figures into this page."
)
def main(names: tuple[str, ...], page: Path | None) -> None:
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    figures = {}
    for name in names or SUITES:
        print(f"\n### {name}\n\n{HEADING}")
        with tempfile.TemporaryDirectory(prefix="construct-bench-") as scratch:
            home = Path(scratch, "home")
            home.mkdir()
            (home / ".gitconfig").write_text(_GIT_CONFIG)
            os.environ["HOME"] = str(home)
            bench = Bench(Path(scratch).resolve())
            import_module(f"{suites.__name__}.{name}").run(bench)
        figures[name] = bench.rows
        if page:
            write_page(page, figures)


if __name__ == "__main__":
    main()
