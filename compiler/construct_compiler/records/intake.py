"""A type of incoming work, shared by every profile that takes it."""

from typing import Literal

from construct_compiler.records.base import Part


class Model(Part):
    description: str
    # The first thing to do with it.
    action: str = "clarify"
    risk: Literal["low", "medium", "high"] = "low"
    # A person must agree before work starts.
    approval: bool = False
