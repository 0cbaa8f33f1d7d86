"""The kinds of record that the compiler and the evaluator read themselves."""

from typing import Annotated, Any, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from construct_compiler.source.records.parts import Adds, Checks, Names, Own, Part, SpecialistName
from construct_compiler.source.records.scripts import AS_CODE, code_at
from construct_evaluator.model.marks import parameters_of
from construct_evaluator.state.outside_facts import MAX_SECONDS


class Fact(Part):
    """A value that conditions can use and another program supplies."""

    run: list[str] = Field(
        min_length=1,
        description="The program and its words. `{branch}`, `{commit}`, `{path}` and parameters fill in.",
    )
    cache: float = Field(default=60, ge=0, description="Seconds for which an answer is used again.")
    timeout: float = Field(default=3, gt=0, le=MAX_SECONDS, description="Seconds to wait for the program.")
    exits: list[int] = Field(default=[0], description="The exit statuses that mean an answer.")
    takes: list[str] = Field(default=[], description="Its parameters, as in `fact NAME(a, b)`.")

    @model_serializer(mode="wrap")
    def _without_empty_takes(self, dump: SerializerFunctionWrapHandler) -> Any:
        """So that a fact with no parameters equals the same fact in a bundle of an earlier release."""
        return {key: value for key, value in dump(self).items() if key != "takes" or value}

    def check(self, checks: Checks) -> None:
        for name in parameters_of({"takes": self.takes, "run": self.run}):
            mark = f"{{{name}}}"
            places = [at for at, word in enumerate(self.run) if mark in word]
            if not places:
                checks.fail("bad-record", f"`{name}` is not used", f'add `"{mark}"` to `run`', "run")
            for at in code_at(self.run).intersection(places):
                checks.fail("value-as-code", f"`{mark}` would be run as code", AS_CODE, "run", at)


class Team(Part):
    """Specialists who share decision rights and a path of escalation."""

    charter: str = ""
    owner: SpecialistName
    # Besides the owner.
    members: list[SpecialistName] = []
    decides: list[str] = []
    never: list[str] = []
    # In order: teams, specialists or `user`.
    escalate: list[str] = ["user"]
    contact: str = ""


class Handling(Part):
    """What a profile does with one type of intake. The first specialist of the chain owns it."""

    stage: str
    chain: list[SpecialistName] = Field(min_length=1)


class Profile(Part):
    """Which packs are in force, who is on the team, and how incoming work is handled."""

    description: Annotated[str, Own()] = ""
    use: Annotated[list[Annotated[str, Names("pack")]], Adds()] = []
    without: Annotated[list[str], Adds()] = []
    persona: SpecialistName | None = None
    specialists: list[SpecialistName] = []
    stages: Annotated[list[str], Adds()] = []
    routing: Annotated[str, Names("routing")] = "default"
    # Owns intake of no known type.
    triage: SpecialistName | None = None
    intake: Annotated[dict[Annotated[str, Names("intake")], Handling], Adds()] = {}

    @model_validator(mode="after")
    def _stages_are_declared(self) -> Self:
        for name, handling in self.intake.items():
            if handling.stage not in self.stages:
                known = ", ".join(self.stages) or "none is declared"
                raise ValueError(
                    f"intake `{name}` is at `{handling.stage}`, which is not in `stages` ({known})"
                )
        return self
