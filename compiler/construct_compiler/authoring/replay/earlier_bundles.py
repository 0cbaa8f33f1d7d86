"""Which rules are as they were when a record was written. What those said then needs no second judging."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from construct_compiler.analysis.rule_meaning import rules_in
from construct_compiler.source.compile import Compilation
from construct_evaluator.bundle.format import BUNDLE_PATH, BundleError
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.bundle.stored import read_document
from construct_evaluator.git.commits.projects import committed_document
from construct_evaluator.system.git import GitError, git

# A rule's kind and id.
RuleName = tuple[str, str]
_COMMITS_SEARCHED = 30


class EarlierBundles:
    """A record names its bundle by hash. That is looked for on disk, and then in git's history."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._unread = self._documents()
        self._by_hash: dict[str, dict[str, Any]] = {}
        self.unchanged_since = cache(self._unchanged_since)

    def _unchanged_since(self, digest: str) -> frozenset[RuleName]:
        """None are, for all that is known, if the bundle is not found."""
        own = self._compilation.user_bundle
        while digest not in self._by_hash and (document := next(self._unread, None)) is not None:
            with suppress(ValueError, LookupError, TypeError, BundleError):
                self._by_hash[Bundle(document, own).hash if own else document["hash"]] = document
        then, now = self._by_hash.get(digest), self._compilation.bundle
        if then is None or then["version"] != now["version"] or then["tables"] != now["tables"]:
            return frozenset()
        meanings = {(rule.kind, rule.id): rule.meaning for rule in rules_in(then)}
        for rule in rules_in(own) if own else ():
            meanings.pop((rule.kind, rule.id), None)  # The user's own rules may have changed unseen.
        return frozenset(
            (rule.kind, rule.id)
            for rule in rules_in(now)
            if meanings.get((rule.kind, rule.id)) == rule.meaning
            and not {"off_until", "dated"} & rule.document.keys()
        )

    def _documents(self) -> Iterator[Any]:
        root = self._compilation.project.root
        with suppress(BundleError):
            yield read_document(str(root))
        with suppress(GitError):
            # Not `git log`, whose output follows the user's settings.
            commits = git(str(root), "rev-list", f"-{_COMMITS_SEARCHED}", "HEAD", "--", BUNDLE_PATH)
            for commit in commits.decode().split():
                with suppress(GitError, BundleError, ValueError):  # The commit may be one that removed it.
                    yield committed_document(str(root), commit)
