"""The guided model: how likely the ground is to have changed since the last mapping, and which way."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from rockdash.language import tr
from rockdash.models import evidence
from rockdash.models.logit import Cases, expit, fit_in_turn
from rockdash.samples import Flags, Floats, Integers, Samples

_CONSTANT = 10.0  # the size of the constant term, at which the penalty hardly holds it back
_UNSURE = -1.7  # the log odds of any change before learning: about one in six


@dataclass(frozen=True)
class Tuning:
    """The model's constants. A run keeps its own copy, so a change here reaches only new runs."""

    penalty: float = 110.0
    lags: tuple[float, ...] = (5, 15, 40, 100)  # m; it learns from each cycle as seen from all of these
    near: float = 150.0  # m from the last mapping, within which it names no better rock
    fade: float = 100.0  # m further on, in which the face log's weight halves


@dataclass
class Guided:
    """Four ridge logits: worse than last mapped? If not, better? And for each way, by more than one class?

    It keeps the coefficients of every refit along the drive, and answers for a cycle with those of its time. Classes
    count from the best rock among `scheme`, and `shown` are those that it gives probabilities for, in their order.
    """

    scheme: int
    shown: list[int]
    tuning: dict[str, Any] = field(default_factory=dict)
    reaches: dict[str, float] = field(default_factory=dict)

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("scheme", "shown", "tuning", "reaches")}

    def set_params(self, **parameters: Any) -> Self:
        vars(self).update(parameters)
        return self

    @property
    def tuned(self) -> Tuning:
        return Tuning(**self.tuning)

    @property
    def classes_(self) -> Integers:
        return np.arange(len(self.shown))

    def known(self, samples: Samples, features: tuple[str, ...]) -> evidence.Evidence:
        return evidence.Evidence(samples, features, evidence.Reaches(**self.reaches))

    def inputs(self, known: evidence.Evidence, samples: Samples, lag: Floats) -> Floats:
        """For each sample its terms, their context, and how far the drive had come. NaN where it lacks a feature."""
        rows = np.column_stack([*known.at_lag(lag[known.rows]), known.reached + _origin(samples)])
        inputs = np.full((len(samples), rows.shape[1]), np.nan)
        inputs[known.rows] = rows
        return inputs

    def fit(self, known: evidence.Evidence, samples: Samples, lag: float, step: float) -> Self:
        """Refit every `step` metres on the cycles `lag` metres behind, and once more for what lies past the mapping."""
        rows = np.flatnonzero(known.truth >= 0)
        reached, lags = known.reached[rows], self.tuned.lags
        points = np.arange(0, end := max(reached[-1], samples.mapped["end"].max()) + 1e-6, step)
        counts = np.append(np.searchsorted(reached, points - max(lag, 1e-6), side="right"), len(rows))
        self.points_ = np.append(points, end) + _origin(samples)
        # A cycle counts by the ground that it stands for: weak ground has many short ones.
        weights, truth = np.diff(known.reached, prepend=-1).clip(0.3, 3)[rows] / 1.5, known.truth[rows]
        terms, (last, best) = _at_each_lag(known, rows, lags)
        change, start = np.repeat(truth, len(lags)) - last, evidence.starting_point(terms.shape[1] - 1)

        def head(where: Flags, outcome: Flags, way: int) -> Floats:
            asked = np.flatnonzero(where & (last >= 0))
            mean = np.append(way * start, _UNSURE / _CONSTANT)
            ends, shares = np.searchsorted(asked, counts * len(lags)), weights[asked // len(lags)] / len(lags)
            return fit_in_turn(Cases(terms, asked, outcome[asked], shares), ends, mean, self.tuned.penalty)

        room = self.scheme - 1 - last
        heads = [
            head(room > 0, change > 0, 1),
            head((change <= 0) & (last > best), change < 0, -1),
            head((change > 0) & (room > 1), change > 1, 0),
            head((change < 0) & (last > best + 1), change < -1, 0),
        ]
        self.changes_ = np.stack(heads, axis=1)
        levels = _machine_terms(terms[:: len(lags), :-1])
        mean, penalty = np.zeros(levels.shape[1]), self.tuned.penalty / 10
        beyond = (Cases(levels, np.arange(len(rows)), truth > rank, weights) for rank in range(self.scheme - 1))
        self.alone_ = np.stack([fit_in_turn(cases, counts, mean, penalty) for cases in beyond], axis=1)
        self.best_ = np.append(0, np.minimum.accumulate(truth))[counts]
        return self

    def _refit(self, inputs: Floats) -> Integers:
        """The refit of each row's time. Before the first mapping there was none, so the last one answers."""
        return np.where(inputs[:, -4] < 0, -1, np.maximum(np.searchsorted(self.points_, inputs[:, -1], "right") - 1, 0))

    def face_log_weight(self, inputs: Floats) -> Floats:
        return 0.5 ** (np.maximum(inputs[:, -2] - self.tuned.near, 0) / self.tuned.fade)

    def predict_proba(self, inputs: Floats) -> Floats:
        terms, (last, best), refit = inputs[:, :-4], inputs[:, -4:-2].T, self._refit(inputs)
        worse, better, further, back = expit(np.einsum("nt,nht->hn", _with_constant(terms), self.changes_[refit]))
        ranks = np.arange(self.scheme)
        steps = ranks - last[:, None]
        down, up = _spread(steps, further), _spread(-steps * (ranks >= best[:, None]), back)
        worse = (worse * down.any(axis=1))[:, None]
        better = (better * up.any(axis=1))[:, None] * (1 - worse)
        guided = worse * down + better * up + (1 - worse - better) * (steps == 0)
        levels = _machine_terms(terms)
        beyond = np.minimum.accumulate(expit(np.einsum("nt,nht->nh", levels, self.alone_[refit])), axis=1)
        beyond[ranks[:-1] < self.best_[refit][:, None]] = 1
        alone, weight = -np.diff(beyond, prepend=1, append=0), self.face_log_weight(inputs)[:, None]
        chances = (weight * guided + (1 - weight) * alone)[:, self.shown] + 1e-15
        return chances / chances.sum(axis=1, keepdims=True)

    def decide(self, chances: Floats, inputs: Floats) -> Integers:
        """Near the mapping, its class until worse ones are likelier than not. Further on, the likeliest class."""
        shown, last = np.array(self.shown), inputs[:, -4, None]
        worse = np.where(shown > last, chances, 0)
        near = np.where(worse.sum(axis=1) > 0.5, worse.argmax(axis=1), (shown == last).argmax(axis=1))
        return np.where(inputs[:, -2] <= self.tuned.near, near, chances.argmax(axis=1))

    def contributions(self, row: Floats) -> dict[str, float]:
        """What each kind of evidence adds to one cycle's log odds of worse ground."""
        by_term = _with_constant(row[None, :-4])[0] * self.changes_[self._refit(row[None])[0], 0]
        about = np.append(evidence.topics(len(row) - 4), evidence.FACE_LOG)
        return {tr(topic): float(by_term[about == topic].sum()) for topic in evidence.TOPICS}


def _origin(samples: Samples) -> float:
    """What turns metres driven into a measure that stays the same when earlier files are added."""
    return float(samples.direction * samples.origin.get("place", samples.origin["chainage"]).dropna().iloc[0])


def _at_each_lag(known: evidence.Evidence, rows: Integers, lags: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The terms, and the last and best mapped class, of each row from each lag. It is an update's largest table."""
    terms = np.full((len(rows) * len(lags), known.term_count + 1), _CONSTANT)
    classes = np.empty((len(terms), 2))
    for number, lag in enumerate(lags):
        seen, context = known.at_lag(lag)
        terms[number :: len(lags), :-1], classes[number :: len(lags)] = seen[rows], context[rows, :2]
    return terms, classes.T


def _with_constant(terms: Floats) -> Floats:
    return np.column_stack([terms, np.full(len(terms), _CONSTANT)])


def _machine_terms(terms: Floats) -> Floats:
    """Those that need no face log."""
    return _with_constant(terms[:, np.isin(evidence.topics(terms.shape[1]), [evidence.TREND, evidence.LEVEL])])


def _spread(steps: Floats, further: Floats) -> Floats:
    """A change shared among the classes that lie 1, 2, … steps that way. Each step goes on with the same chance."""
    going_on = further[:, None]
    shares = going_on ** np.maximum(steps - 1, 0) * np.where(steps == steps.max(axis=1, keepdims=True), 1, 1 - going_on)
    return shares * (steps > 0)
