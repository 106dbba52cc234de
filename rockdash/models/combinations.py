"""Which learners look at which features: the stack's views, presets and automatic pick."""

from collections.abc import Mapping, Sequence

import numpy as np

from rockdash.errors import RockdashError
from rockdash.language import N_, Labels, speaking, tr
from rockdash.models.learners import LEARNERS
from rockdash.samples import Floats, Integers

Base = tuple[str, str]  # view and learner

VIEW_TITLES = Labels(
    {
        "thrust": N_("Thrust"),
        "torque": N_("Torque"),
        "vibration": N_("Vibration"),
        "face_log": N_("Face log"),
        "all": N_("All"),
    }
)
VIEWS = tuple(VIEW_TITLES)
METAS = ("svm", "lr", "lightgbm", "catboost")
DIVERSE = "diverse"
PER_VIEW = 3
# Table 6 of the stacking paper.
PRESETS = {
    "comb-1": "thrust:lstm+lightgbm+svm,torque:svm+lstm+knn,vibration:knn+rf+cnn,all:lstm+gbdt+knn",
    "comb-2": "thrust:lr+xgboost+lightgbm,torque:gbdt+xgboost+lightgbm,vibration:knn+rf+gbdt,all:knn+lightgbm+catboost",
    "comb-3": "thrust:lightgbm+gbdt+lstm,torque:xgboost+lr+catboost,vibration:lr+svm+lstm,all:lightgbm+svm+rf",
    "comb-4": "thrust:xgboost+catboost+gbdt,torque:rf+cnn+knn,vibration:cnn+gbdt+lightgbm,all:lightgbm+cnn+catboost",
    "comb-5": "thrust:lightgbm+lstm+catboost,torque:lr+rf+xgboost,vibration:lstm+svm+cnn,all:knn+svm+gbdt",
}
_INDEX_OF = {"thrust": "fpi", "torque": "tpi"}


def parse(combination: str) -> list[Base]:
    """The base models of a preset, or of a text such as "thrust:svm+knn,all:rf". For "diverse", all of them."""
    text = combination.lower().replace(" ", "")
    if text == DIVERSE:
        return [(view, learner) for view in VIEWS for learner in LEARNERS]
    parts = [part.partition(":") for part in PRESETS.get(text, text).split(",")]
    bases = [(view, learner) for view, _, learners in parts for learner in learners.split("+")]
    if any(view not in VIEWS or learner not in LEARNERS for view, learner in bases):
        raise RockdashError(
            tr(
                '"{combination}" is not a combination. Choose {presets} or {diverse}, or write one such as '
                "thrust:svm+knn,all:rf from the views {views} and the learners {learners}.",
                combination=combination,
                presets=", ".join(PRESETS),
                diverse=DIVERSE,
                views=", ".join(VIEWS),
                learners=", ".join(LEARNERS),
            )
        )
    return list(dict.fromkeys(bases))


def spell(bases: Sequence[Base]) -> str:
    """The text that `parse` reads as these base models."""
    views = dict.fromkeys(view for view, _ in bases)
    return ",".join(f"{view}:{'+'.join(name for at, name in bases if at == view)}" for view in views)


def key(base: Base) -> str:
    """A base model's name in stored tables."""
    with speaking("en"):
        return label(base)


def label(base: Base) -> str:
    return tr("{learner} on {view}", learner=LEARNERS[base[1]][0], view=VIEW_TITLES[base[0]].lower())


def title(combination: str) -> str:
    return tr("Automatic diverse pick") if combination == DIVERSE else combination.capitalize()


def views_of(features: Sequence[str], tunnel: bool) -> dict[str, list[int]]:
    """The columns of each view that has any. In a tunnel, FPI and TPI go with their loads."""
    views = {
        view: [
            n for n, name in enumerate(features) if name.startswith(view) or (tunnel and name == _INDEX_OF.get(view))
        ]
        for view in VIEWS[:-1]
    }
    return {view: columns for view, columns in views.items() if columns} | {"all": list(range(len(features)))}


def error_correlation(outputs: Floats, classes: Integers) -> Floats:
    """Pearson's correlation between base models' errors, from outputs of shape (bases, rows, classes)."""
    errors = (outputs - np.eye(outputs.shape[2])[classes]).reshape(len(outputs), -1)
    errors = errors - errors.mean(axis=1, keepdims=True)
    lengths = np.maximum(np.linalg.norm(errors, axis=1), 1e-12)
    return errors @ errors.T / np.outer(lengths, lengths)


def pick_diverse(out_of_fold: Mapping[Base, Floats], classes: Integers, per_view: int = PER_VIEW) -> list[Base]:
    """For each view its best learner, then those that are good and err least like the ones already chosen."""
    chosen: list[Base] = []
    for view in dict.fromkeys(view for view, _ in out_of_fold):
        bases = [base for base in out_of_fold if base[0] == view]
        outputs = np.array([out_of_fold[base] for base in bases])
        right = outputs.argmax(axis=2) == classes
        merit = np.mean([right[:, classes == rank].mean(axis=1) for rank in np.unique(classes)], axis=0)
        likeness = error_correlation(outputs, classes)
        picks = [int(merit.argmax())]
        while len(picks) < min(per_view, len(bases)):
            worth = merit - 0.5 * likeness[picks].mean(axis=0)
            worth[picks] = -np.inf
            picks.append(int(worth.argmax()))
        chosen += [bases[pick] for pick in picks]
    return chosen
