"""Shell analysis: parse a command line and lower it to effects, without running any of it.

`parser` gives a tree and `lower` follows it. `dispatch` looks each command up in the `commands` table, and
loads only the modules that its roles and its analysis need. Those run further commands through `Line`.
"""
