"""The one door to a project, for the dashboard, the command line and Python alike."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from rockdash.errors import RockdashError, refusal
from rockdash.evaluation.plan import Plan
from rockdash.evaluation.planning import plan_run
from rockdash.evaluation.training import train
from rockdash.families import default_family, family_named
from rockdash.findings import Finding, finding
from rockdash.importing import folders
from rockdash.importing.receipts import Receipt
from rockdash.models.learners.libraries import Unavailable
from rockdash.progress import Progress, no_progress, part_of
from rockdash.project import jobs, studies, working
from rockdash.project.answers import answers
from rockdash.project.classify import gaps, why_inapplicable
from rockdash.project.data import ProjectData, sample_state, samples_of
from rockdash.project.runs import Run, load_run, save_run
from rockdash.project.verify import Verification, verify
from rockdash.samples import Samples
from rockdash.settings import Recipe
from rockdash.storage.cache import ArrayCache, cached_table, prune
from rockdash.storage.store import Store


@dataclass(frozen=True)
class Update:
    """The `receipts` of new files, and the refitted `run` or the `problem` that kept it from that."""

    receipts: list[Receipt]
    run: Run | None = None
    problem: Finding | None = None


def _plan(samples: Samples, choices: dict[str, Any]) -> Plan:
    recipe = Recipe().changed(**choices)
    family = family_named(recipe.model) if recipe.model else default_family(samples, recipe.validation)
    return plan_run(family, samples, recipe)


@lru_cache(maxsize=2)
def _answers(store: Store, saved: bytes, run_id: int) -> pd.DataFrame:
    run, facts = load_run(store, run_id), store.manifest_of(saved).settings.facts
    key = run.id, run.record, hashlib.sha256(sample_state(store, saved)).digest(), facts
    return cached_table(store, "answers", key, lambda: answers(run, samples_of(store, saved, run.record.settings)))


class Project(ProjectData):
    """A project folder, with its data and its runs. With `create`, it is made if it does not exist yet."""

    def plan(self, **recipe: Any) -> Plan:
        """What `train` would do, with its notes; or the reason why it cannot."""
        return _plan(self.extract(), recipe)

    def train(
        self, model: str | None = None, *, adopt: bool = False, progress: Progress = no_progress, **recipe: Any
    ) -> Run:
        """Validate a model, fit it on all mapped samples, and keep the run."""
        return self._train(recipe | {"model": model}, adopt, progress)

    def _train(self, recipe: dict[str, Any], adopt: bool, progress: Progress, automatic: bool = False) -> Run:
        saved = self.store.saved()
        manifest, samples = self.store.manifest_of(saved), samples_of(self.store, saved)
        plan = _plan(samples, recipe)
        family = family_named(plan.recipe.model)
        blank = family.estimator(plan.recipe, plan.scheme, samples.is_rig)
        outcome = train(family, blank, samples, plan, progress, ArrayCache(self.store, "base"))
        prune(self.store)
        return save_run(
            self.store,
            manifest,
            samples,
            plan,
            outcome,
            adopt,
            chosen=["model", *(name for name in recipe if recipe[name])],
            automatic=automatic,
        )

    def update(self, progress: Progress = no_progress) -> Update:
        """Import what is new or has grown in the remembered folders, and refit the model in use with its own recipe."""
        receipts = folders.import_new(self.store, part_of(progress, 0, 0.5))
        run = self.run() if self.manifest.runs else None
        if not (run and (run.is_retired or run.changes_since(self.manifest))):
            return Update(receipts)
        # Lengths that were chosen to suit the drive are chosen anew, as it has grown.
        left_open = {"warmup", "step"} - set(run.record.chosen or ["warmup"] * run.is_retired or ["warmup", "step"])
        try:
            refitted = self._train(run.recipe.model_dump(exclude=left_open), True, part_of(progress, 0.5, 1), True)
        except RockdashError as error:
            return Update(receipts, problem=finding("not_refitted", run=run.title, cause=error.finding))
        return Update(receipts, refitted)

    def runs(self) -> list[Run]:
        return [load_run(self.store, run_id) for run_id in self.manifest.runs]

    def run(self, run_id: int | None = None) -> Run:
        """A run by its number, by default the one in use."""
        if (run_id := run_id or self.manifest.run_in_use) is None:
            raise refusal("no_model")
        return load_run(self.store, run_id)

    def run_that_fits(self) -> Run | None:
        """The run in use, unless there is none or it cannot be applied to the project as it is now."""
        return self.run() if self.manifest.runs and not self.why_no_answers() else None

    def why_no_answers(self) -> str:
        """Why the run in use cannot be applied to the project, on this computer. Empty if it can."""
        if problem := why_inapplicable(self.run(), self.extract()):
            return problem
        try:
            self.classify()
        except Unavailable as error:
            return finding("run_needs_library", run=self.run().title, cause=error.finding).text
        return ""

    def adopt(self, run_id: int) -> None:
        """Make a run the model in use."""
        with self.store.edit() as manifest:
            manifest.run_in_use = self.run(run_id).id

    def classify(self, run_id: int | None = None) -> pd.DataFrame:
        """Every sample's answer from a run, by default the one in use, under that run's own extraction settings."""
        return _answers(self.store, self.store.saved(), self.run(run_id).id).copy(deep=False)

    def verify(self, progress: Progress = no_progress) -> Verification:
        """Recompute the run in use from the stored data, and say what differs."""
        return verify(self.run(), progress)

    def unclassified(self) -> list[Finding]:
        """Why the model in use cannot classify some files."""
        samples = self.extract(self.run().record.settings)
        return [*(finding("own_window", cause=problem) for problem in samples.problems), *gaps(self.run(), samples)]

    def study(self, run_id: int | None = None, progress: Progress = no_progress) -> dict[str, pd.DataFrame]:
        """Compare all learners and many stacks on a stacking run's own folds, and keep the tables."""
        return studies.make_study(self.run(run_id), progress)

    def latest_job(self) -> jobs.Job | None:
        return jobs.latest_job(self.store)

    def start_job(self, request: jobs.Request) -> jobs.Job:
        """Train or study in the background."""
        recipes = [Recipe().changed(**recipe) for recipe in request.recipes]
        quick = not request.study and all(family_named(recipe.model).is_quick(recipe) for recipe in recipes)
        return jobs.start_job(self.store, request, self.work_on if quick else None)

    def work_on(self, job: jobs.Job) -> None:
        def runs(progress: Progress) -> Iterator[int]:
            yield from (self.train(**recipe, progress=progress).id for recipe in job.request.recipes)
            if job.request.study:
                self.study(job.request.study, progress)

        working.work(job, runs)
