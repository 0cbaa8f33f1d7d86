"""Requests that destroy, as an HTTP client's words or a snippet's code give them."""

from __future__ import annotations

from construct_evaluator.model.globs import name_matches
from construct_evaluator.model.names import split_url
from construct_evaluator.shell.commands.inline_code.tokens import tokens_of
from construct_evaluator.shell.commands.services.verbs import verb_in
from construct_evaluator.shell.commands.services.wording import Wording, fits, terms
from construct_evaluator.shell.interpret.unknown_text import shown

_CHANGING = ("POST", "PUT", "PATCH", "DELETE")
_QUOTES = "'\"`"
_LONGEST_TEXT = 100_000


def destroying_request(wording: Wording, start: int) -> list[str] | None:
    """The addresses at which a client destroys something. `start` is where its own operands begin."""
    known, call = wording.entry("shape/http"), wording.call
    operands = [word for at, word in enumerate(wording.operands) if at >= start]
    options = wording.options + [(names[0], shown(value)) for names, _, value in call.options if value]
    methods = [value.upper() for name, value in options if name in known["methods"]]
    methods += [word.upper() for word in operands[:1] if word.upper() in _CHANGING]
    methods += [
        value.partition(":")[2].strip().upper() for _, value in options if "method-override:" in value.lower()
    ]
    bodies = [
        value for name, value in options if fits("|".join(known["bodies"]), name) and value not in operands
    ]
    bodies += [word for word in operands if word.partition("=")[0].isidentifier() and "=" in word]
    bodies += [shown(call.stdin)[:_LONGEST_TEXT]] if call.stdin else []
    urls = [word for word in operands if word.upper() not in _CHANGING and word not in bodies]
    urls += [value for name, value in options if name in ("--url", "--uri")]
    urls = [url for url in urls if "://" in url] or urls[:1]
    if "DELETE" not in methods and not any(_body_destroys(wording, body) for body in bodies):
        sends = bool(bodies) or any(method in _CHANGING for method in methods)
        urls = [url for url in urls if _address_destroys(wording, url, sends and "GET" not in methods)]
    return [url for url in urls if _holds_value(wording, url)] or None


def destroying_code(wording: Wording) -> list[str] | None:
    """The addresses at which a snippet destroys something, or else the calls by which it does."""
    call = wording.call
    tokens = tokens_of(call.run.get("code", "")[:_LONGEST_TEXT], call.entry.get("language") == "javascript")
    if set(wording.tool["clients"]).isdisjoint(tokens):
        return None
    texts = [token.lstrip("rbfu").strip(_QUOTES) for token in tokens if token[-1] in _QUOTES]
    urls = [text for text in texts if text.startswith(("http://", "https://"))]
    calls = []
    for owner, sign, name, after in zip(tokens, tokens[1:], tokens[2:], [*tokens[3:], ""]):
        if name.strip(_QUOTES).upper() == "DELETE" and owner.strip(_QUOTES) in ("method", "request"):
            calls.append("DELETE")
        elif (sign, after) == (".", "(") and _call_destroys(wording, owner, name, tokens):
            calls.append(name)
    if not calls:
        return None
    return ([url for url in urls if _holds_value(wording, url)] if urls else calls) or None


def _call_destroys(wording: Wording, owner: str, name: str, tokens: list[str]) -> bool:
    """`requests.delete` does, and so does `delete_bucket` of a cloud's library. A set's `delete` does not."""
    if name == "delete" and owner in (*wording.tool["clients"], "client", "session"):
        return True
    found = verb_in(wording, terms(name))
    uses_library = not set(wording.tool.get("libraries", ())).isdisjoint(tokens)
    return bool(found and uses_library and found[0] in ("anywhere", "in_tools"))


def _address_destroys(wording: Wording, url: str, sends: bool) -> bool:
    """`POST /index/_delete_by_query` does, and `?action=delete` does by any method."""
    path, _, query = split_url(url)[2].partition("?")
    if query and _body_destroys(wording, query.replace("+", " ").replace("%20", " ").removeprefix("query=")):
        return True
    return sends and any(_names_a_loss(wording, name) for name in path.rstrip("/").split("/")[-2:])


def _names_a_loss(wording: Wording, name: str) -> bool:
    found = verb_in(wording, terms(name))
    if not found or any(
        term.removesuffix("s") in wording.entry("shape/http")["recreated"] for term in found[1]
    ):
        return False
    return found[0] != "with_data" or name in wording.entry("shape/http")["emptying"]


def _body_destroys(wording: Wording, body: str) -> bool:
    bare = "".join(body.lower().replace("\\n", " ").split()).replace('"', "").replace("'", "")
    if any(name_matches(glob, bare) for glob in wording.entry("shape/http")["destroying_bodies"]):
        return True
    before, mutation, rest = body.replace("\\n", " ").partition("mutation")
    if not mutation or before.rstrip()[-1:] not in ("", "=", *_QUOTES):
        return False
    # The fields of a GraphQL mutation are the names before its arguments.
    fields = [
        piece.replace("{", " ").replace(":", " ").split()[-1:]
        for piece in rest.partition("{")[2].split("(")[:-1]
    ]
    return any(_names_a_loss(wording, field[0]) for field in fields if field)


def _holds_value(wording: Wording, url: str) -> bool:
    """False on this machine, and for what is simply made again."""
    _, host, rest = split_url(url)
    path = rest.partition("?")[0].rstrip("/")
    is_local = not host and url.startswith(":")
    if is_local or any(name_matches(glob, host) for glob in wording.entry("shape/http")["local_hosts"]):
        return False
    if any(name_matches(glob, url) for glob in wording.tool.get("harmless_paths", ())):
        return False
    # The last name is a kind of thing, or else the name of one, whose kind comes before it.
    last = [term.removesuffix("s") for name in path.split("/")[-2:] for term in terms(name)]
    return set(wording.entry("shape/http")["recreated"]).isdisjoint(last)
