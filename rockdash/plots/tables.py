"""How tables are titled and formatted, the same on a page and in a report."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.analysis import explain
from rockdash.analysis.ground import Ground
from rockdash.channels import describe
from rockdash.classes import Scheme
from rockdash.evaluation import scores
from rockdash.evaluation.changes import BRIEFING
from rockdash.language import N_, Labels, tr
from rockdash.project import Run
from rockdash.tunnel.stationing import Stationing
from rockdash.tunnel.weak_ground import LEVEL_TITLES

Columns = dict[str, str | tuple[str, str]]  # a title, or a title and a printf-style number format
PERCENT = "%.1f%%"  # under this format, fractions are shown as percentages
WINDOW_PLACE: Labels[str, str | tuple[str, str]] = Labels(
    {"recording": N_("Recording"), "start_seconds": (N_("Window starts (s)"), "%,.1f")}
)


@dataclass(frozen=True)
class Table:
    data: pd.DataFrame
    columns: Columns

    @property
    def formats(self) -> dict[str, str]:
        return dict(spec for spec in self.columns.values() if isinstance(spec, tuple))

    def style(self, name: str) -> str:
        return spec[1] if isinstance(spec := self.columns[name], tuple) else ""

    def titled(self) -> pd.DataFrame:
        """The chosen columns under their titles."""
        values = [self.data[name] * 100 if self.style(name) == PERCENT else self.data[name] for name in self.columns]
        titles = [spec[0] if isinstance(spec, tuple) else spec for spec in self.columns.values()]
        return pd.concat(values, axis=1, keys=[t + " " * titles[:n].count(t) for n, t in enumerate(titles)])

    def with_units(self) -> pd.DataFrame:
        """As `titled`, for files, where a percent sign has to stand in the header."""
        return self.titled().rename(
            columns={title: f"{title} (%)" for title, style in self.formats.items() if style == PERCENT}
        )

    def as_text(self) -> pd.DataFrame:
        def written(value: float, style: str) -> str:
            return format(value, style.strip("%").replace("d", ".0f")) + "%" * (style == PERCENT)

        table = self.titled()
        for title, style in self.formats.items():
            table[title] = table[title].map(lambda value, style=style: written(value, style), na_action="ignore")
        return table.astype("str").fillna("")


def chances(predictions: pd.DataFrame) -> Columns:
    return {name: (tr("Chance of {name}", name=name[2:]), PERCENT) for name in predictions.filter(regex="^p_")}


def recordings(summary: pd.DataFrame) -> Table:
    """A table from `answers.by_recording`."""
    columns: Columns = {"recording": tr("Recording"), "class": tr("Class"), "windows": (tr("Windows"), "%,d")}
    return Table(summary, columns | {"predicted": tr("Predicted class"), "share": (tr("Windows that agree"), PERCENT)})


def leaderboard(board: pd.DataFrame) -> Table:
    """A table from `ranking`."""
    spans = [
        tr("{low} to {high}", low=f"{low:.0%}", high=f"{high:.0%}")
        for low, high in board[["accuracy_low", "accuracy_high"]].to_numpy()
    ]
    columns: Columns = {
        "name": tr("Model or baseline"),
        "accuracy": (tr("Accuracy"), PERCENT),
        "span": tr("95% interval"),
    }
    columns |= {"balanced_accuracy": (tr("Balanced"), PERCENT), "unsafe_share": (tr("Unsafe"), PERCENT)}
    if board["unsafe_metres"].notna().any():
        columns["unsafe_metres"] = (tr("Unsafe (m)"), "%,.0f")
    columns |= {column: tr("Recall of {name}", name=column[7:]) for column in board.filter(regex="^recall_")}
    return Table(board.assign(name=board.index, span=spans), columns)


def class_scores(run: Run, training: bool = False) -> Table:
    columns: Columns = {
        "class": tr("Class"),
        "samples": (tr("Trained on") if training else tr("Held out"), "%,d"),
        "precision": (tr("Precision"), PERCENT),
    }
    return Table(
        scores.class_table(run.diagnostics["training_confusion"] if training else run.confusion, run.scheme),
        columns | {"recall": (tr("Recall"), PERCENT), "f1": ("F1", PERCENT)},
    )


def weights(run: Run) -> Table:
    table = explain.weights(run)
    shown = table.assign(
        feature=[describe(name).label for name in table["feature"]],
        span=[
            tr("{low} to {high}", low=f"{low:+.2f}", high=f"{high:+.2f}")
            for low, high in table[["low", "high"]].to_numpy()
        ],
        p=["< 0.001" if p < 0.001 else f"{p:.3f}" for p in table["p"]],
    )
    columns: Columns = {"feature": tr("Feature"), "rho": ("ρ", "%+.2f"), "span": tr("95% interval"), "p": tr("p-value")}
    return Table(shown, columns | {"share": (tr("Weight"), PERCENT)})


def prototypes(run: Run, scaled: bool = False) -> Table:
    table = explain.prototypes(run, scaled)
    columns: Columns = {"class": tr("Class")}
    for name in run.recipe.features:
        channel = describe(name, run.record.settings.cutters)
        columns[name] = (
            channel.label if scaled else channel.title,
            "%,.0f" if table[name].abs().min() > 100 else "%.2f",
        )
    return Table(table.reset_index(names="class"), columns)


def section_table(
    ground: Ground, sections: pd.DataFrame, before: Columns, after: Columns, numbers: bool = False
) -> Table:
    """Sections with their `from` and `to` in the direction of driving, between other columns."""
    titles, style = (
        ((tr("From (m)"), tr("To (m)")), "%,.1f")
        if ground.by_chainage
        else ((tr("From cycle"), tr("To cycle")), "%,.0f")
    )
    if not ground.by_chainage:  # a cycle reaches half a number to each side
        sections = sections.assign(**{"from": sections["from"] + 0.5, "to": sections["to"] - 0.5})
    start, end = ("to", "from") if ground.backwards else ("from", "to")
    places, sections = sections, ground.stationing.written(sections)
    if ground.stationing.in_rings:
        first, last = (
            np.floor(ground.stationing.ring_at(places[side].to_numpy(float)) + 1e-6 * inward)
            for side, inward in ((start, 1), (end, -1))
        )
        sections = sections.assign(first_ring=first, last_ring=last)
        before = before | {"first_ring": (tr("From ring"), "%d"), "last_ring": (tr("To ring"), "%d")}
    table = Table(sections, before | {start: (titles[0], style), end: (titles[1], style)} | after)
    return table if numbers or not ground.by_chainage else as_stations(table, ground.stationing, start, end)


def as_stations(table: Table, stationing: Stationing, *names: str) -> Table:
    """The table with some columns of chainage as text, if the site writes stations."""
    if not stationing.prefix:
        return table
    texts = {name: table.data[name].map(stationing.text, na_action="ignore") for name in names}
    return Table(
        table.data.assign(**texts), table.columns | {n: table.columns[n][0].removesuffix(" (m)") for n in names}
    )


def warnings(ground: Ground, sections: pd.DataFrame, brief: bool = False) -> Table:
    columns: Columns = {
        "reason": tr("Reason"),
        "worst": tr("Worst mapped"),
        "cycle": (tr("First cycle"), "%d"),
    }
    sections = sections.assign(
        level=sections["level"].map(dict(LEVEL_TITLES)), time=sections["time"].dt.strftime("%Y-%m-%d")
    )
    if brief:
        del columns["cycle"]
        sections = sections.assign(note=sections["note"].str.slice(stop=70))
    dated: Columns = {"time": tr("Date")} if sections["time"].count() else {}
    noted: Columns = {"note": tr("Acknowledged")} if (sections["note"] != "").any() else {}
    return section_table(ground, sections, {"level": tr("Level")} | dated, columns | noted)


def events(ground: Ground, found: pd.DataFrame, numbers: bool = False) -> Table:
    return section_table(ground, found, {"type": tr("Type")}, {"note": tr("Note")}, numbers)


def deviation_matrix(stretches: pd.DataFrame, scheme: Scheme) -> Table:
    """Metres of each design class (rows) by mapped class, from `Ground.against_design`."""
    matrix = stretches.pivot_table("metres", "design", "mapped", "sum", 0)
    rows, columns = ([name for name in scheme.names if name in axis] for axis in (matrix.index, matrix.columns))
    matrix = matrix.loc[rows, columns].add_prefix("as ")
    titles: Columns = {f"as {name}": (tr("Mapped {name} (m)", name=name), "%,.0f") for name in columns}
    table = matrix.assign(total=matrix.sum(axis=1)).reset_index()
    return Table(table, {"design": tr("Design class"), **titles, "total": (tr("In all (m)"), "%,.0f")})


def deviations(ground: Ground, stretches: pd.DataFrame, numbers: bool = False) -> Table:
    columns: Columns = {"metres": (tr("Length (m)"), "%,.1f"), "design": tr("Design"), "mapped": tr("Mapped")}
    if stretches["since"].count():
        stretches = stretches.assign(**{name: stretches[name].dt.strftime("%Y-%m-%d") for name in ("since", "until")})
        columns |= {"since": tr("First day"), "until": tr("Last day")}
    if stretches["boring_hours"].count():
        columns["boring_hours"] = (tr("Boring (h)"), "%,.1f")
    return section_table(
        ground, stretches, {}, columns | {"penetration": (tr("Penetration (mm/rev)"), "%.1f")}, numbers
    )


def advance_by_class(table: pd.DataFrame) -> Table:
    columns: Columns = {
        "class": tr("Mapped class"),
        "metres": (tr("Bored (m)"), "%,.0f"),
        "hours": (tr("Boring (h)"), "%,.1f"),
    }
    return Table(
        table,
        columns
        | {"rate": (tr("Advance while boring (m/h)"), "%.2f"), "penetration": (tr("Penetration (mm/rev)"), "%.1f")},
    )


def daily(days: pd.DataFrame) -> Table:
    columns: Columns = {"day": tr("Day"), "metres": (tr("Bored (m)"), "%,.1f"), "hours": (tr("Boring (h)"), "%,.1f")}
    return Table(days.assign(day=days["day"].dt.strftime("%Y-%m-%d")), columns)


def changes(run: Run, rivals: Sequence[Run] = ()) -> Table:
    """How a run, the briefing and the last mapped class met worsening ground, and each of some rivals."""
    table = run.change_scores.rename(
        {scores.MODEL: run.title, BRIEFING: tr("The briefing's alerts")} | dict(scores.BASELINES)
    )
    others = [other.change_scores[:1].set_axis([other.title]) for other in rivals if other.id != run.id]
    table = pd.concat([table, *others]).reset_index(names="name")
    table["caught"] = [
        tr("{part} of {whole}", part=f"{a:.0f}", whole=f"{b:.0f}")
        for a, b in table[["deteriorations_caught", "deteriorations"]].to_numpy()
    ]
    columns: Columns = {"name": tr("Model or baseline"), "caught": tr("Caught within 10 m")}
    columns |= {
        "metres_late": (tr("Median metres late"), "%.1f"),
        "false_alerts_per_km": (tr("False alerts per km"), "%.1f"),
    }
    return Table(table, columns)
