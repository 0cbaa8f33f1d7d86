"""Whether a command line shows the values in a `.env` file, or only loads them or lists their names."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.interpret.unknown_text import MARK, VARIABLE, holes_in

# Scripts that print only names. awk's is matched with its spaces removed.
_AWK_FIRST_FIELD = r'(BEGIN\{FS="="\})?[^{}();>|=]*\{print\$1,?("[^"]*")?;?\}'
_NAME_CHARACTERS = r"(\[(A-Z|a-z|0-9|\\w|[_. ]|\[:(alnum|alpha|upper):\])*-?\]|\[\^[^]=]*=[^]]*\]|\\w)"
_MATCHED_NAME = rf"\^({_NAME_CHARACTERS}(\*|\\?\+)?|[A-Z_])+(=|\(\?==\))?"
# What a substitution must match to take in the whole value. It may keep the name and the sign.
_WHOLE_VALUE = rf"\^?(\\?\(({_NAME_CHARACTERS}(\*|\\?\+)?)*=?\\?\))?=?\.(\*|\\?\+)\$?"


def note_shown_variables(call: Call) -> None:
    """A file that was loaded into the environment is shown after all if the line prints from there."""
    line, shows, endings = call.line, call.entry["shows"], call.line.shared_words("secret-endings")
    if shows != "words" and not call.operands:
        is_shown = True
    else:
        printed = [each[1:] for each in holes_in(call.printed or "") if each[:1] == VARIABLE]
        names = call.operands if shows == "named-variables" else printed
        is_shown = line.stdout is line.terminal and any(name.endswith(endings) for name in names)
    for effect in line.effects if is_shown else ():
        if effect.kind == "read" and effect.facts.get("loaded"):
            effect.facts["loaded"] = False


def note_hidden_values(call: Call) -> None:
    """Mark the `.env` files that a pipeline reads as not shown, if this command drops their values."""
    line = call.line
    earlier = line.effects[line.pipeline_start :]
    if line.stdin == "" or any(MARK in word for word in call.words):  # The file's text did not come this way.
        return
    for effect in earlier:
        if effect.kind != "read" and effect.facts is not call.run and not effect.facts.get("passes-lines"):
            return
    for facts in (effect.facts for effect in earlier if effect.kind == "read"):
        path = facts["absolute"]
        if isinstance(path, str) and facts["extent"] == "file" and call.names_env_file(str(facts["name"])):
            text = line.texts.get(path) or line.world.text(path)
            if text is not None or line.kind(path) is None:
                facts["loaded"] = drops_values(call, settings_in(text or ""))


def settings_in(text: str) -> list[str] | None:
    """The lines that hold a value. None if one is neither a setting nor a comment, as in a long value."""
    settings = []
    for line in text.splitlines():
        name, equals, value = line.partition("=")
        value = value.strip()
        if equals and name.lstrip("# ").removeprefix("export ").strip().isidentifier():
            if value[:1] in ("'", '"') and value[0] not in value[1:]:
                return None
            settings += [line] if value else []
        elif line.lstrip()[:1] not in ("", "#"):
            return None
    return None if MARK in text else settings


def drops_values(call: Call, settings: list[str] | None) -> bool:
    """Whether a filter prints only the names of these settings."""
    import re

    from construct_evaluator.content.searching.regex_search import finds
    from construct_evaluator.shell.commands.inline_code.sed import commands_of

    if settings is None:
        return False
    kind, script = call.entry["prints"], "\n".join(call.values("-e") or call.operands[:1])
    if kind == "cut":
        return (call.value("-d"), call.value("-f")) == ("=", "1") and not call.has("--complement", "-z")
    if call.has("-f", "-z", "-0", "-v") or len(script) > 200:
        return False
    if kind == "awk":
        splits = call.value("-F") == "=" or script.startswith("BEGIN")
        return splits and re.fullmatch(_AWK_FIRST_FIELD, script.replace(" ", "")) is not None
    if kind == "matches":
        return re.fullmatch(_MATCHED_NAME, script) is not None
    commands = [command for command in commands_of(script) if command.letter != "d"]
    if len(commands) != 1 or commands[0].letter != "s" or commands[0].addresses:
        return False
    expression, replacement, flags, *saved = commands[0].texts
    if saved or flags.strip("gp") or "=" not in expression or "&" in replacement or "\\0" in replacement:
        return False
    dialect = "perl"
    if call.entry.get("language") == "sed":
        dialect = "extended" if call.has("-E") else "basic"
    return re.fullmatch(_WHOLE_VALUE, expression) is not None and all(
        finds([dialect, "", expression], setting.encode(errors="replace")) for setting in settings
    )
