"""The words that start a declaration, those that start a line of one, and what people try instead."""

from construct_evaluator.model.effects import SUBJECTS
from construct_evaluator.model.verdicts import VERDICTS

_OF_EVERY_RULE = ("hint", "observe", "test")
LINES = {
    "gate": ("on", "when", "unless", "deny", "ask", "warn", "unknown", *_OF_EVERY_RULE),
    "fence": ("allow", "deny", "ask", "warn", "unknown", *_OF_EVERY_RULE),
    "contract": ("when", "unless", "input", "output", "require", "ensure", "advise", *_OF_EVERY_RULE),
    "trigger": ("on", "when", "unless", "run", "tell", "timeout", *_OF_EVERY_RULE),
    "scenario": ("given", "as", *VERDICTS, *SUBJECTS),
}
DECLARATIONS = ("let", "disable", "adjust", *LINES)
ADJUSTMENTS = ("deny", "ask", "warn", "observe")
# What a trigger's test may assert.
OUTCOMES = ("fires", "pass")
# Words that people try in place of a keyword, an effect, a verdict or a type.
SYNONYMS = {
    "if": "when",
    "except": "unless",
    **dict.fromkeys(("block", "forbid", "reject", "message", "reason"), "deny"),
    **dict.fromkeys(("edit", "delete", "create", "modify", "change"), "write"),
    **dict.fromkeys(("bash", "shell", "exec", "execute", "command"), "run"),
    **dict.fromkeys(("mcp", "tool"), "call"),
    "web": "fetch",
    **dict.fromkeys(("task", "spawn"), "dispatch"),
    "allow": "pass",
    "boolean": "bool",
    **dict.fromkeys(("int", "integer"), "number"),
    **dict.fromkeys(("str", "text"), "string"),
}
