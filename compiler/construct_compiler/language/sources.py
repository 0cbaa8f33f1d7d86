"""Finds and parses the `.cx` files of a tier."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from construct_compiler import resources
from construct_compiler.corpus.files import Walker
from construct_compiler.diagnostics import Diagnostic, Failure, Source, file_span, read_source
from construct_compiler.language.model import Parsed
from construct_compiler.resources import precomputed
from construct_compiler.tiers import Tier, TierName


def builtin_packs() -> list[str]:
    return sorted(folder.name for folder in (resources.POLICY / "packs").iterdir() if folder.is_dir())


def parse_tier(tier: Tier, unsaved: Mapping[Path, str]) -> Parsed:
    """`unsaved` has an editor's text for files, which counts in place of what is on disk."""
    merged = Parsed()
    walker = Walker({"project": tier.root.parent.parent, "pack": tier.root}.get(tier.name))
    on_disk = {tier.policy / name for name in walker.files(tier.policy, deep=True)}
    for link in walker.refused:
        message = "this link is broken or leads outside the repository"
        span = file_span(tier.shown(link))
        merged.diagnostics.append(Diagnostic("link-refused", message, span, "put the file itself here"))
    for file in sorted(on_disk | {file for file in unsaved if file.is_relative_to(tier.policy)}):
        if file.suffix.lower() != ".cx":
            continue
        shown = tier.shown(file)
        try:
            text = unsaved[file] if file in unsaved else read_source(file, shown).text
        except Failure as failure:
            merged.diagnostics += failure.diagnostics
            continue
        folders = file.relative_to(tier.policy).parts
        parsed = _parse(
            shown, text, tier.name, folders[1] if (tier.name, folders[0]) == ("builtin", "packs") else None
        )
        merged.declarations += parsed.declarations
        merged.diagnostics += parsed.diagnostics
        merged.broken |= parsed.broken
    return merged


@lru_cache(maxsize=256)
def _parse(shown: str, text: str, tier: TierName, pack: str | None) -> Parsed:
    """Remembered, because an editor or `sync --watch` compiles again after one file has changed."""

    def parsed() -> Parsed:
        from construct_compiler.language.parser import parse  # Only a project's own files need lark.

        return parse(Source(shown, text), tier, pack)

    return precomputed(shown, _parser_version() + text.encode(), parsed) if tier == "builtin" else parsed()


@cache
def _parser_version() -> bytes:
    here = Path(__file__).parent
    files = [*sorted(here.glob("*.*")), here.with_name("diagnostics.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
