"""What a user can set for a project, and for one training run."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from rockdash.errors import RockdashError, refusal
from rockdash.language import N_, Labels, tr
from rockdash.ratings import BANDS, RATINGS


def _split_list(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in re.split("[,，]", value) if part.strip()]
    return value


Names = Annotated[tuple[str, ...], BeforeValidator(_split_list)]
_Blank = BeforeValidator(lambda value: None if value in ("", "none", "auto") else value)
Numbers = Annotated[tuple[float, ...], BeforeValidator(_split_list)]
Validation = Literal["forward", "blocks", "paper"]


def written(value: object) -> str:
    """A setting's value as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(written, value))
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


_REASONS = Labels(
    {  # by pydantic's type of error
        "greater_than": N_("It should be greater than {}"),
        "greater_than_equal": N_("It should be greater than or equal to {}"),
        "less_than": N_("It should be less than {}"),
        "less_than_equal": N_("It should be less than or equal to {}"),
        "literal_error": N_("It should be {}"),
        "float_parsing": N_("It should be a valid number"),
        "finite_number": N_("It should be a finite number"),
        "int_parsing": N_("It should be a valid integer"),
        "string_too_long": N_("It should have at most {} characters"),
        "datetime": N_("Write it as 2026-03-14 08:05:00"),
    }
)
ACTIONS = {level: f"action_{level}" for level in ("green", "amber", "red", "unknown")}


class Options(BaseModel):
    """Immutable, checked values whose errors speak to a user."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, **changes: object) -> Self:
        """A copy with some values replaced. Text is converted, as from a command line."""
        known = type(self).model_fields
        if unknown := changes.keys() - known.keys():
            raise RockdashError(
                tr(
                    'There is no setting "{unknown}". Choose from: {known}.',
                    unknown=min(unknown),
                    known=", ".join(known),
                )
            )
        try:
            return self.model_validate(self.model_dump() | changes)
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ").replace("Input", "It")
            if (kind := "datetime" if "datetime" in problem["type"] else problem["type"]) in _REASONS:
                reason = _REASONS[kind].format(*map(written, problem.get("ctx", {}).values()))
            name, value = str(problem["loc"][0]), problem["input"]
            shown = written(tuple(value)) if isinstance(value, list) else written(value)
            raise refusal("bad_setting", name=name, title=self.title(name), value=shown[:60], reason=reason) from None

    @classmethod
    def title(cls, name: str) -> str:
        """What the dashboard calls a setting."""
        return tr(cls.model_fields[name].title or "") or tr("The {setting}", setting=tr(name).replace("_", " "))


class StageRule(Options):
    """When a stable stage starts and ends. The defaults are the paper's."""

    rule: Literal["fixed", "plateau"] = "fixed"
    threshold: float = Field(default=10.0, ge=0, le=1000)  # mm/min, under the fixed rule
    plateau_share: float = Field(default=0.7, gt=0, le=1)  # of each cycle's plateau, under the other
    hold: float = Field(default=10.0, ge=0, le=3600)  # s


class Settings(StageRule):
    """A project's settings."""

    language: Literal["auto", "en", "zh"] = "auto"  # that of the browser, and English on the command line
    direction: Literal["auto", "increasing", "decreasing"] = "auto"
    date_order: Literal["auto", "day-first", "month-first", "year-first"] = "auto"
    chainage_equations: Names = Field(default=(), title=N_("The chainage equations"))  # "back=ahead", in driving order
    ring_length: Annotated[float | None, _Blank] = Field(default=None, ge=0.3, le=6)  # m
    first_ring: int = 1
    first_ring_chainage: float = 0.0  # m, where that ring starts
    chainage_style: Literal["auto", "metres", "stations"] = "auto"  # stations are written K12+345.6
    torque_ratio_band: Numbers = ()  # its lower and upper end
    rmr_bands: Numbers = Field(default=BANDS["rmr"], title=N_("The RMR bands"))
    q_bands: Numbers = Field(default=BANDS["q"], title=N_("The Q bands"))
    bq_bands: Numbers = Field(default=BANDS["bq"], title=N_("The BQ bands"))
    gsi_bands: Numbers = Field(default=BANDS["gsi"], title=N_("The GSI bands"))
    recording_offset: float = Field(default=0.0, ge=-1e8, le=1e8)  # s, added to the times of a tunnel's recordings
    # What the site does at each level of the briefing.
    action_green: str = Field(default="", max_length=400)
    action_amber: str = Field(default="", max_length=400)
    action_red: str = Field(default="", max_length=400)
    action_unknown: str = Field(default="", max_length=400)
    classes: Names = Field(default=(), title=N_("The list of classes"))
    cutters: Annotated[int | None, _Blank] = Field(default=None, ge=1, le=500, title=N_("The number of cutters"))
    diameter: Annotated[float | None, _Blank] = Field(default=None, ge=0.5, le=25)  # m
    cutter_diameter: Annotated[float | None, _Blank] = Field(default=None, ge=50, le=700)  # mm
    idle_torque: float = Field(default=0.0, ge=0)  # kN·m
    window_seconds: Annotated[float | None, _Blank] = Field(
        default=None, gt=0, title=N_("The window")
    )  # s, or one revolution
    slaf_bands: Names = Field(default=("1-30", "50-70"), title=N_("The dense bands"))  # Hz, where the filters are dense
    slaf_dense_step: float = Field(
        default=3.0, ge=1, title=N_("The step inside")
    )  # Hz; a frame of 1 s resolves no less
    slaf_sparse_step: float = Field(default=5.0, ge=1, title=N_("The step elsewhere"))  # Hz
    slaf_top_hz: float = Field(default=200.0, ge=10, le=25_000, title=N_("The bank's top"))

    @field_validator("slaf_bands")
    @classmethod
    def _ranges(cls, bands: tuple[str, ...]) -> tuple[str, ...]:
        tidy = tuple(band.replace("–", "-").replace(" ", "") for band in bands)
        for band in tidy:
            if not (ends := re.fullmatch(r"(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)", band)) or float(ends[1]) >= float(ends[2]):
                raise ValueError(tr("Write rising ranges in Hz, such as 1-30,50-70"))
        return tidy

    @field_validator("chainage_equations")
    @classmethod
    def _equations(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        tidy = tuple(re.sub(r"[A-Za-z]*(\d+)\+(?=\d{3})| ", r"\1", text) for text in texts)
        if not all(re.fullmatch(r"-?\d+(\.\d+)?=-?\d+(\.\d+)?", text) for text in tidy):
            raise ValueError(
                tr("Write the chainage before and after each, such as 1008.6=978.6, with commas between them")
            )
        return tidy

    @field_validator("torque_ratio_band", mode="before")
    @classmethod
    def _band(cls, value: Any) -> object:
        ends = re.split(r"\s*(?:to|[-–~,;\s])\s*", value.strip()) if isinstance(value, str) else list(value)
        if ends in ([], [""], ["none"]):
            return ()
        if (
            len(ends) != 2
            or not all(re.fullmatch(r"\d*\.?\d+", str(end)) for end in ends)
            or float(ends[0]) >= float(ends[1])
        ):
            raise ValueError(tr("Write its lower and its upper end, such as 0.35-0.57"))
        return ends

    @field_validator(*(f"{name}_bands" for name in RATINGS))
    @classmethod
    def _falling(cls, limits: tuple[float, ...]) -> tuple[float, ...]:
        if not limits or any(better <= worse for better, worse in pairwise(limits)):
            raise ValueError(tr("List the value that each class but the last must exceed, from the best rock down"))
        return limits

    @property
    def rating_bands(self) -> dict[str, tuple[float, ...]]:
        return {name: getattr(self, f"{name}_bands") for name in RATINGS}

    @property
    def equations(self) -> list[tuple[float, float]]:
        return [(float(back), float(ahead)) for back, ahead in (text.split("=") for text in self.chainage_equations)]

    @property
    def facts(self) -> dict[str, object]:
        """How the ground is named and placed. That holds for the project, whichever run asks."""
        names = "classes", "direction", "chainage_equations", "ring_length", "first_ring", "first_ring_chainage"
        return {name: getattr(self, name) for name in names}

    @property
    def dense_bands(self) -> list[tuple[float, float]]:
        return [(float(low), float(high)) for low, high in (band.split("-") for band in self.slaf_bands)]

    @field_validator("classes")
    @classmethod
    def _distinct(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(names) == 1 or len({name.casefold() for name in names}) < len(names):
            raise ValueError(tr("List at least two classes, each once, with commas between them"))
        return names

    @property
    def stage_rule(self) -> StageRule:
        return StageRule(**self.model_dump(include=set(StageRule.model_fields)))


class Recipe(Options):
    """How to train and score one model. What is left empty is chosen to suit the data."""

    model: str | None = None
    features: Names = ()
    validation: Validation | None = None
    warmup: float | None = Field(default=None, gt=0)  # m
    step: float | None = Field(default=None, gt=0)  # m
    lag: float = Field(default=20.0, ge=0)  # m
    seed: int = Field(default=0, ge=0, lt=2**30)
    grid_search: bool = False
    combination: str = "comb-1"
    meta: Literal["svm", "lr", "lightgbm", "catboost"] = "svm"
