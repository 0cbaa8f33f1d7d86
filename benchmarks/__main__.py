"""`python -m benchmarks [SUITE...]`: prints each figure as a row of a Markdown table."""

import os
import pkgutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from benchmarks import suites
from benchmarks.measure import run_suite
from benchmarks.page import HEADING, write_page

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--page", type=click.Path(exists=True, path_type=Path), help="Write the figures into this page."
)
def main(names: tuple[str, ...], page: Path | None) -> None:
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    figures = {}
    # A process for each suite, so that none pays for collecting what an earlier one loaded.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in names or SUITES:
            print(f"\n### {name}\n\n{HEADING}", flush=True)
            figures[name] = pool.submit(run_suite, name).result()
    if page:
        write_page(page, figures)


if __name__ == "__main__":
    main()
