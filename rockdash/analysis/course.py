"""The course of a whole drive: where the machine was when, and what is irregular in the files that say so."""

import numpy as np
import pandas as pd

from rockdash.language import N_, Labels, tr, trn
from rockdash.project import Project

REMARKS = Labels({"gap": N_("Gap"), "overlap": N_("Overlap"), "repair": N_("Repair")})
_MENDED = Labels(
    {
        "wild_chainage": N_("Wild chainage"),
        "jumping_chainage": N_("Jumping chainage"),
        "frozen_chainage": N_("Frozen chainage"),
        "missing_chainage": N_("Missing chainage"),
    }
)
_GAP = 5.0  # m between neighbouring cycles
# The notes of a receipt that tell of mended rows. Mended chainage is marked at its cycles.
_REPAIRS = {
    *("twelve_hours", "date_mended", "clock_back", "clock_forward", "hour_in_two_files", "left_out"),
    *("saturated", "sign_dropped", "stuck", "stored_table_mended"),
}
_OVERLAPS = {"rows_overlap", "rows_conflict", "cycles_repeated", "cycles_corrected"}


def course(project: Project) -> pd.DataFrame:
    """The placed cycles, with `when` for their time or, unless all have one, their number."""
    cycles = project.extract().origin.dropna(subset="place")
    return cycles.assign(when=cycles["time" if cycles["time"].notna().all() else "cycle"])


def remarks(project: Project, cycles: pd.DataFrame) -> pd.DataFrame:
    """Each gap, overlap and repair: its `kind`, a `text`, and the row of `course` where it lies."""
    label, steps, manifest = project.stationing().label, cycles["place"].diff().abs(), project.manifest
    found = [
        (
            row,
            "gap",
            tr("No machine data for {step:,.0f} m before {place}.", step=step, place=label(cycles.at[row, "place"])),
        )
        for row, step in steps[steps > max(_GAP, 4 * np.nan_to_num(steps.median()))].items()
    ]
    mended = cycles["mended"].fillna("")
    for _, run in mended[mended != ""].groupby((mended != mended.shift()).cumsum()):
        text = trn(
            "{fault}, mended in {count:,} cycle.",
            "{fault}, mended in {count:,} cycles.",
            len(run),
            fault=_MENDED[run.iloc[0]],
        )
        found.append((run.index[0], "repair", text))
    firsts, names = cycles.reset_index().groupby("file")["index"].first(), manifest.names
    for entry in manifest.data_files if len(cycles) else []:
        row = firsts.get(names[entry.id])
        if row is None:  # all of its cycles are another file's too
            row = (cycles["chainage"] - (entry.chainage or (0,))[0]).abs().idxmin()
        for kind, notes in (("overlap", _OVERLAPS), ("repair", _REPAIRS)):
            if texts := [note.text for note in entry.notes if note.kind in notes]:
                found.append((row, kind, " ".join([f"{names[entry.id]}:", *texts])))
    table = pd.DataFrame(found, columns=["row", "kind", "text"]).astype({"row": int}).join(cycles, on="row")
    return table.sort_values("cycle", kind="stable", ignore_index=True)
