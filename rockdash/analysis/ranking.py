"""Setting runs beside each other and beside the baselines."""

import numpy as np
import pandas as pd

from rockdash.evaluation import scores
from rockdash.language import tr
from rockdash.project import Project, Run
from rockdash.samples import IDENTITY


def rivals(project: Project, run: Run) -> list[Run]:
    """The runs that were scored on the same held-out samples as this one, itself among them."""
    return [other for other in project.runs() if other.record.test_set == run.record.test_set]


def _board(tables: dict[str, pd.DataFrame], truth: pd.Series, run: Run) -> pd.DataFrame:
    models = pd.DataFrame({title: table.loc[scores.MODEL] for title, table in tables.items()}).T.assign(is_model=True)
    baselines = next(iter(tables.values())).drop(scores.MODEL).rename(index=scores.BASELINES).assign(is_model=False)
    board = pd.concat([models, baselines]).sort_values("accuracy", ascending=False, kind="stable")
    counts, scheme = truth.value_counts(), run.samples.scheme
    worst = [name for name in scheme.worsening if name in counts][-2:]
    for name in worst:
        board[f"recall_{name}"] = [
            tr("{share:.0%} ({found:,.0f} of {count:,})", share=found / counts[name], found=found, count=counts[name])
            for found in board[f"found_{name}"].fillna(0)
        ]
    return board


def leaderboard(runs: list[Run]) -> pd.DataFrame:
    """Runs that share their held-out samples, with the baselines and the recall of the two worst classes."""
    return _board({run.title: run.scores for run in reversed(runs)}, runs[-1].held_out["class"], runs[-1])


def against(candidate: Run, in_use: Run) -> tuple[str, pd.DataFrame | None]:
    """A candidate beside the model in use, on the samples that both held out: in a sentence, and as a table."""
    pair, keys = (candidate, in_use), [*IDENTITY, "class"]
    rows = [run.samples.origin.loc[run.held_out.index, keys].drop_duplicates().reset_index(names="row") for run in pair]
    shared = rows[0].merge(rows[1], on=keys)
    if candidate.protocol != in_use.protocol:
        lags = candidate.recipe.validation == in_use.recipe.validation
        return (
            tr(
                "These scores do not compare with those of {run}, which is in use: its validation is {theirs}, "
                "and this run's is {ours}.",
                run=in_use.title,
                theirs=in_use.protocol,
                ours=candidate.protocol,
            )
            + (" " + tr("A shorter lag scores higher without the model being any better.")) * lags
        ), None
    if len(shared) < 10:
        return tr(
            "{in_use}, which is in use, was scored on other samples, so the scores do not compare.", in_use=in_use.title
        ), None
    held = [run.scored.loc[np.sort(shared[column])] for run, column in zip(pair, ("row_x", "row_y"), strict=True)]
    tables = {
        run.title: scores.score_table(part, run.scheme, run.samples) for run, part in zip(pair, held, strict=True)
    }
    new, old = (table.loc[scores.MODEL] for table in tables.values())
    sentence = tr(
        "On the {count:,} samples that both held out, this run is right {accuracy:.1%} of the time with "
        "{unsafe:.1%} unsafe errors; {run}, which is in use, {its_accuracy:.1%} with {its_unsafe:.1%}.",
        count=len(shared),
        accuracy=new["accuracy"],
        unsafe=new["unsafe_share"],
        run=in_use.title,
        its_accuracy=old["accuracy"],
        its_unsafe=old["unsafe_share"],
    )
    return sentence, _board(tables, held[0]["class"], candidate)
