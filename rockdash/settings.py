"""What a user can set for a project, and for one training run."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from rockdash.errors import RockdashError


def _split_list(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in re.split("[,，]", value) if part.strip()]
    return value


Names = Annotated[tuple[str, ...], BeforeValidator(_split_list)]
Validation = Literal["forward", "blocks", "paper"]


class Options(BaseModel):
    """Immutable, checked values whose errors speak to a user."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, **changes: object) -> Self:
        """A copy with some values replaced. Text is converted, as from a command line."""
        known = type(self).model_fields
        if unknown := changes.keys() - known.keys():
            raise RockdashError(f'There is no setting "{min(unknown)}". Choose from: {", ".join(known)}.')
        try:
            return self.model_validate(self.model_dump() | changes)
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ").replace("Input", "It")
            raise RockdashError(f'{problem["loc"][0]} cannot be "{problem["input"]}". {reason}.') from None


class StageRule(Options):
    """When a stable stage starts and ends. The defaults are the paper's."""

    rule: Literal["fixed", "plateau"] = "fixed"
    threshold: float = Field(default=10.0, ge=0, le=1000)  # mm/min, under the fixed rule
    plateau_share: float = Field(default=0.7, gt=0, le=1)  # of each cycle's plateau, under the other
    hold: float = Field(default=10.0, ge=0, le=3600)  # s


class Settings(StageRule):
    """A project's settings."""

    direction: Literal["auto", "increasing", "decreasing"] = "auto"
    date_order: Literal["auto", "day-first", "month-first"] = "auto"
    classes: Names = ()

    @field_validator("classes")
    @classmethod
    def _distinct(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(names) == 1 or len({name.casefold() for name in names}) < len(names):
            raise ValueError("List at least two classes, each once, with commas between them")
        return names

    @property
    def stage_rule(self) -> StageRule:
        return StageRule(**self.model_dump(include=set(StageRule.model_fields)))


class Recipe(Options):
    """How to train and score one model. What is left empty is chosen to suit the data."""

    model: str = "swspc"
    features: Names = ()
    validation: Validation | None = None
    warmup: float | None = Field(default=None, gt=0)  # m
    step: float | None = Field(default=None, gt=0)  # m
    lag: float = Field(default=20.0, ge=0)  # m
    seed: int = Field(default=0, ge=0, lt=2**31)
    grid_search: bool = False
