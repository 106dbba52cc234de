"""The models on offer. Each family is one module, registered once. Listing them loads no model library."""

from rockdash.errors import RockdashError
from rockdash.evaluation.family import Family
from rockdash.evaluation.plan import has_chainage
from rockdash.families import forest, guided, prototypes, stack
from rockdash.language import tr
from rockdash.samples import Samples

MODELS: dict[str, Family] = {}
COMPARISONS = tuple(family.name for family in (prototypes.SW_SPC, *prototypes.VARIANTS, forest.FOREST))


def register(*families: Family) -> None:
    MODELS.update({family.name: family for family in families})


def family_named(name: str | None) -> Family:
    if name is None or name not in MODELS:
        raise RockdashError(
            tr('There is no model "{name}". Choose from: {models}.', name=name, models=", ".join(MODELS))
        )
    return MODELS[name]


def default_family(samples: Samples, validation: str | None = None) -> Family:
    if samples.is_rig:
        return stack.STACKING
    return guided.GUIDED if has_chainage(samples) and validation in (None, "forward") else prototypes.SW_SPC


register(guided.GUIDED, prototypes.SW_SPC, stack.STACKING, stack.GUIDED_STACKING, *prototypes.VARIANTS, forest.FOREST)
