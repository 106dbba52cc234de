"""Training runs. A saved run never changes, and holds all that is needed to repeat it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.evaluation import changes, scores
from rockdash.evaluation.family import Family
from rockdash.evaluation.plan import Plan
from rockdash.evaluation.planning import plan_run
from rockdash.families import family_named
from rockdash.families.stack import left_out
from rockdash.findings import Finding
from rockdash.language import N_, tr
from rockdash.models.learners.libraries import library_versions
from rockdash.progress import no_progress
from rockdash.ratings import RATINGS
from rockdash.samples import IDENTITY, Integers, Samples
from rockdash.settings import ACTIONS, Recipe, Settings
from rockdash.storage import migrations
from rockdash.storage.cache import pack_arrays, read_arrays
from rockdash.storage.manifest import Manifest, fingerprint
from rockdash.storage.store import Store, now, parquet_bytes

if TYPE_CHECKING:
    from rockdash.evaluation.training import Outcome

# Settings that no model sees.
_NO_EFFECT = {"date_order", "diameter", "cutter_diameter", "idle_torque", *ACTIONS.values()}
_NO_EFFECT |= {"language", "chainage_style", "torque_ratio_band", *(f"{name}_bands" for name in RATINGS)}


class Record(BaseModel):
    """The content of run.json."""

    trained: str
    recipe: Recipe
    settings: Settings
    classes: list[str]  # those that occurred
    scheme: list[str]
    parameters: dict[str, Any] | None = None  # of the estimator; format 1 did not keep them
    fallback: dict[str, Any] | None = None  # those of the model for cycles without vibration
    synthetic: bool
    versions: dict[str, str]
    files: dict[str, str]  # SHA-256 of each of the run's other files
    notes: list[Finding | str]  # format 1 kept sentences
    test_set: str  # equal for runs that were scored on the same samples
    chosen: list[str] | None = None  # the fields of the recipe that the user gave
    automatic: bool = False  # made by an update, so the next update replaces it


@dataclass(frozen=True, eq=False)
class Run:
    """A trained model with its held-out predictions. Its parts are read when first used."""

    store: Store
    id: int
    record: Record

    def file(self, name: str) -> str:
        return f"runs/{self.id:04d}/{name}"

    def _table(self, part: str) -> pd.DataFrame:
        return self.store.read_table(self.file(f"{part}.parquet"), sha256=self.record.files[f"{part}.parquet"])

    @property
    def recipe(self) -> Recipe:
        return self.record.recipe

    @property
    def family(self) -> Family:
        return family_named(self.recipe.model)

    @property
    def title(self) -> str:
        return tr("Run {id}: {label}", id=self.id, label=self.label)

    @property
    def label(self) -> str:
        return self.family.title(self.recipe)

    @property
    def protocol(self) -> str:
        """How it was validated. Scores compare only between runs that agree in this."""
        forward = tr("forward, lag {lag:g} m", lag=self.recipe.lag)
        return {"forward": forward, "blocks": tr("blocks"), "paper": tr("paper (optimistic)")}[
            str(self.recipe.validation)
        ]

    @property
    def notes(self) -> list[str]:
        return [note if isinstance(note, str) else note.text for note in self.record.notes]

    @property
    def scheme(self) -> Scheme:
        return Scheme(tuple(self.record.classes))

    @cached_property
    def samples(self) -> Samples:
        """The project's samples as they were at training. `origin` also says which were `trained_on`."""
        features, origin, mapped = (self._table(part) for part in ("features", "origin", "mapped"))
        return Samples(features, origin, mapped, Scheme(tuple(self.record.scheme)))

    @cached_property
    def held_out(self) -> pd.DataFrame:
        return self._table("held_out")

    @cached_property
    def scored(self) -> pd.DataFrame:
        """The held-out rows, with the class shares that the baselines go by as their `prior_<class>`."""
        return (
            self.held_out
            if self.recipe.validation == "forward"
            else scores.with_overall_shares(self.held_out, self.scheme)
        )

    @cached_property
    def learned(self) -> dict[str, NDArray[Any]]:
        """The final model's attributes, such as `spearman_`, without loading a model library."""
        return read_arrays(self.store, self.file("model.npz"))

    @cached_property
    def diagnostics(self) -> dict[str, NDArray[Any]]:
        return read_arrays(self.store, self.file("findings.npz"))

    @cached_property
    def state(self) -> Manifest:
        """The project as it was at training."""
        return self.store.manifest_of(self.store.read(self.file("state.json")))

    @property
    def is_retired(self) -> bool:
        """Whether it was trained as the guided model of 0.1.0, which is no longer there to apply."""
        return self.family.as_driven and self.record.parameters is None

    @property
    def remark(self) -> str:
        """What must be said beside its answers."""
        if not self.is_retired:
            return tr(self.family.remark)
        return tr(
            "{title} comes from an earlier version of that model. Its held-out answers and scores stand. All "
            "other answers come from today's model, refitted on that run's samples. Update to score those "
            "too.",
            title=self.title,
        )

    def blank(self) -> Any:
        """The estimator with this run's own parameters, unfitted."""
        parameters = self.record.parameters or migrations.FORMAT_1_PARAMETERS.get(self.family.name, {})
        return self.family.estimator(self.recipe, self.scheme, self.samples.is_rig).set_params(**parameters)

    @cached_property
    def estimator(self) -> Any:
        """The final model. It takes the recipe's features, and gives ranks in `scheme`."""
        if self.is_retired:
            plan = plan_run(self.family, self.samples, self.recipe.changed(step=None))
            return self.family.fit_all(self.blank(), self.samples, plan, no_progress, None).estimator
        return self.family.restore(self.blank(), self.learned)

    @cached_property
    def fallback(self) -> tuple[Any, Recipe]:
        """The final model for cycles without vibration, and its recipe."""
        recipe = self.recipe.changed(features=self.samples.required(self.recipe.features))
        blank = self.family.estimator(recipe, self.scheme, False).set_params(**self.record.fallback or {})
        return self.family.restore(blank, read_arrays(self.store, self.file("fallback.npz"))), recipe

    @cached_property
    def confusion(self) -> Integers:
        return scores.confusion_of(self.held_out, self.scheme)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row for the model and one for each baseline."""
        return scores.score_table(self.scored, self.scheme, self.samples)

    @cached_property
    def change_scores(self) -> pd.DataFrame:
        """How the model, the briefing and the last mapped class met worsening ground. Empty without chainage."""
        return changes.change_table(self.held_out, self.samples, self.family.as_driven)

    def predictions(self) -> pd.DataFrame:
        """The held-out predictions, with where each sample lies."""
        place = self.samples.origin.loc[self.held_out.index, self.samples.place]
        answers = self.held_out.drop(columns=[f"prior_{name}" for name in self.scheme.names])
        if "last_mapped" in answers:
            answers["chance_worse"] = changes.chance_worse(answers, self.held_out, self.samples.scheme)
            answers["alert"] = changes.alerts(answers, self.samples, self.family.as_driven)
        return pd.concat([place, answers], axis=1).reset_index(drop=True)

    def summary(self) -> dict[str, Any]:
        """The run's results as plain values."""
        own = self.scores.loc[scores.MODEL]
        unused = {"grid_search", "combination", "meta"} - set(self.family.options)
        met = self.change_scores.astype(object).where(self.change_scores.notna(), None).to_dict("index")
        result = {
            "run": self.id,
            **met.get(scores.MODEL, {}),
            **({"changes": met} if met else {}),
            **self.recipe.model_dump(mode="json", exclude_none=True, exclude=unused),
            "optimistic": self.recipe.validation == "paper",
            "synthetic": self.record.synthetic,
            "scored": len(self.held_out),
            **{name: own[name] for name in scores.SCORES},
            "intervals": {name: [own[f"{name}_low"], own[f"{name}_high"]] for name in scores.SCORES},
            "calibration_error": scores.calibration_error(scores.reliability(self.held_out, self.scheme)),
            "classes": self.record.classes,
            "confusion": self.confusion.tolist(),
            "baselines": self.scores.drop(scores.MODEL)[list(scores.SCORES)].to_dict("index"),
            "notes": self.notes,
            **({"left_out": without} if (without := (self.record.parameters or {}).get("without")) else {}),
        }
        if "spearman_" in self.learned:
            result["spearman"] = dict(zip(self.recipe.features, self.learned["spearman_"].tolist(), strict=True))
        return result

    def changes_since(self, manifest: Manifest) -> list[str]:
        """What has changed in the project since this run was trained."""
        then, today = _trained_from(self.state), _trained_from(manifest)
        return [tr(what) for what in then if then[what] != today[what]]


def _trained_from(manifest: Manifest) -> dict[str, object]:
    return {
        N_("the imported files"): [
            (entry.table, entry.conditions) for entry in (*manifest.data_files, *manifest.of_kind("rings"))
        ],
        N_("the face log"): len(manifest.face_log),
        N_("the settings"): manifest.settings.model_dump(exclude=_NO_EFFECT),
        N_("the stages set by hand"): [check.stage for check in manifest.checks if check.stage],
        N_("the excluded cycles"): [(cycle.source, cycle.at) for cycle in manifest.exclusions],
    }


def load_run(store: Store, run_id: int) -> Run:
    if run_id not in store.manifest().runs:
        raise RockdashError(tr("The project has no run {run_id}.", run_id=run_id))
    return _load(store, run_id, store.read(f"runs/{run_id:04d}/run.json"))


@lru_cache(maxsize=64)
def _load(store: Store, run_id: int, content: bytes) -> Run:
    try:
        return Run(store, run_id, Record.model_validate_json(content))
    except ValueError:
        raise RockdashError(
            tr("run.json of run {run_id} is damaged. Restore it from a backup.", run_id=run_id)
        ) from None


def save_run(
    store: Store, seen: Manifest, samples: Samples, plan: Plan, outcome: "Outcome", adopt: bool, **marks: Any
) -> Run:
    """Store a run that was trained on the project as `seen`. A project's first run is always adopted."""
    scored = samples.origin.loc[outcome.held_out.index, IDENTITY].assign(truth=outcome.held_out["class"])
    origin = samples.origin.assign(trained_on=samples.origin.index.isin(plan.training.rows))
    tables = {"features": samples.features, "origin": origin, "mapped": samples.mapped, "held_out": outcome.held_out}
    files: dict[str, bytes | memoryview] = {f"{name}.parquet": parquet_bytes(table) for name, table in tables.items()}
    files |= {
        "model.npz": pack_arrays(family_named(plan.recipe.model).save(outcome.estimator)),
        "findings.npz": pack_arrays(outcome.diagnostics),
    }
    if outcome.fallback is not None:
        files["fallback.npz"] = pack_arrays(family_named(plan.recipe.model).save(outcome.fallback))
    files["state.json"] = seen.model_dump_json(exclude={"runs", "run_in_use", "layouts", "passed_over"}).encode()
    record = Record(
        trained=now(),
        recipe=plan.recipe,
        settings=seen.settings,
        classes=list(plan.scheme.names),
        scheme=list(samples.scheme.names),
        parameters=outcome.estimator.get_params(deep=False),
        fallback=None if outcome.fallback is None else outcome.fallback.get_params(deep=False),
        synthetic=seen.synthetic,
        versions=library_versions(),
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        notes=[*plan.findings, *(note for note in left_out(outcome.left_out) if note not in plan.findings)],
        **marks,
        test_set=fingerprint(
            plan.recipe.model_dump(include={"validation", "warmup", "lag"}), scored.to_numpy().tolist()
        ),
    )
    with store.edit() as manifest:
        run = Run(store, max(manifest.runs, default=0) + 1, record)
        for name, content in (files | {"run.json": record.model_dump_json(indent=1).encode()}).items():
            store.write(run.file(name), content)
        if record.automatic and manifest.run_in_use and load_run(store, manifest.run_in_use).record.automatic:
            manifest.runs.remove(manifest.run_in_use)
        manifest.runs.append(run.id)
        if adopt or manifest.run_in_use is None:
            manifest.run_in_use = run.id
    store.sweep()
    return load_run(store, run.id)
