"""The study of a stacking run, kept beside the run."""

import pandas as pd

from rockdash.errors import RockdashError
from rockdash.evaluation.planning import plan_run
from rockdash.families.stack import StackFamily
from rockdash.language import tr
from rockdash.progress import Progress
from rockdash.project.runs import Run
from rockdash.storage.cache import ArrayCache

_TABLES = ("singles", "correlation", "importances", "stacks")  # the last one marks the study as whole


def _file(run: Run, table: str) -> str:
    return f"studies/{run.id:04d}/{table}.parquet"


def saved_study(run: Run) -> dict[str, pd.DataFrame] | None:
    if not (run.store.path / _file(run, _TABLES[-1])).exists():
        return None
    return {table: run.store.read_table(_file(run, table)) for table in _TABLES}


def make_study(run: Run, progress: Progress) -> dict[str, pd.DataFrame]:
    """Compare all learners and many stacks on the run's own samples and folds."""
    from rockdash.evaluation.study import run_study

    if not isinstance(run.family, StackFamily) or run.family.reads_face_log:
        raise RockdashError(
            tr("{run} is not a stack on the machine's signals alone. Train a stacking model first.", run=run.title)
        )
    plan = plan_run(run.family, run.samples, run.recipe)
    tables = run_study(run.blank(), run.samples, plan, progress, ArrayCache(run.store, "base"))
    for table in _TABLES:
        run.store.write_table(_file(run, table), tables[table])
    return tables
