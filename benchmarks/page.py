"""Writes one run's figures into the manual: the tables, and one chart of the comparisons with peers."""

import math
from html import escape
from pathlib import Path

from benchmarks.measure import Row, format_row

HEADING = "| What | Against | Ratio | Goal | ms | Peak MB |\n|---|---|---|---|---|---|"
_START, _END = "<!-- figures -->\n", "<!-- end -->"
_PEERS = ("cc-safety-net", "rulesync", "ruler", "skillsaw", "agnix", "@geraldmaron", "sandbox-runtime")
_LEFT, _DECADE, _LINE = 470, 150, 24
_TICKS = (0.01, 0.1, 1)


def write_page(page: Path, figures: dict[str, list[Row]]) -> None:
    tables = [
        f"### {suite}\n\n{HEADING}\n" + "".join(f"{format_row(row)}\n" for row in rows)
        for suite, rows in figures.items()
    ]
    before, _, rest = page.read_text(encoding="utf-8").partition(_START)
    page.write_text(before + _START + "\n".join(tables) + _END + rest.partition(_END)[2], encoding="utf-8")
    compared = [
        (suite, row) for suite, rows in figures.items() for row in rows if row.against.startswith(_PEERS)
    ]
    page.with_suffix(".svg").write_text(_chart(compared), encoding="utf-8")


def _x(ratio: float) -> float:
    return round(_LEFT + _DECADE * math.log10(max(ratio, _TICKS[0]) / _TICKS[0]), 1)


def _chart(rows: list[tuple[str, Row]]) -> str:
    """Each bar runs from the peer's time, at 1, to Construct's, on a logarithmic scale."""
    height = _LINE * len(rows) + 64
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Construct\'s CPU time, as a multiple of the peer\'s</text>',
    ]
    for tick in _TICKS:
        parts.append(f'<path d="M{_x(tick)} 32V{height - 24}" stroke="#ccd"/>')
        parts.append(f'<text x="{_x(tick)}" y="{height - 8}" text-anchor="middle">{tick:g}x</text>')
    for index, (suite, row) in enumerate(rows):
        y, (left, right) = 38 + index * _LINE, sorted((_x(row.ratio), _x(1)))
        label = escape(f"{suite}: {row.name.removeprefix('claude: ')}, against {row.against.split()[0]}")
        colour = "#2a9d76" if row.ratio <= 1 else "#cf4444"
        parts.append(f'<text x="12" y="{y + 12}">{label}</text>')
        parts.append(f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="16" fill="{colour}"/>')
        parts.append(f'<text x="{right + 6}" y="{y + 12}">{row.ratio:.2g}x</text>')
    size = f'width="880" height="{height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *parts, "</svg>\n"])
