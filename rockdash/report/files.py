"""Saving a report."""

from collections.abc import Collection
from datetime import date
from os import PathLike
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.files import write_atomically
from rockdash.language import speaking, tr
from rockdash.project import Project
from rockdash.report.content import OPTIONAL, Order, build_report, scoped_ground
from rockdash.report.html import to_html
from rockdash.report.scope import Scope
from rockdash.report.shift_note import shift_note
from rockdash.report.workbook import to_workbook


def _language(project: Project, chosen: str | None) -> str:
    return project.settings.changed(language=chosen or project.settings.language).language


def write_report(
    project: Project,
    path: str | PathLike[str],
    chainage: tuple[float | None, float | None] = (None, None),
    dates: tuple[date | None, date | None] = (None, None),
    sections: Collection[str] = tuple(OPTIONAL),
    *,
    kind: str | None = None,
    author: str | None = None,
    comments: str = "",
    language: str | None = None,
) -> None:
    """Write an .html report or an .xlsx workbook, on the whole project or on a range of chainage or dates."""
    file, scope = Path(path), Scope(chainage, dates)
    if file.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise RockdashError(tr("{name} must end in .html for a report or in .xlsx for a workbook.", name=file.name))
    order = Order(scope, kind, sections, project.manifest.preferences.author if author is None else author, comments)
    workbook = file.suffix.lower() == ".xlsx"
    with speaking(_language(project, language)):
        content = to_workbook(project, scope) if workbook else to_html(build_report(project, order))
    write_atomically(file, content)


def write_shift_note(project: Project, path: str | PathLike[str], language: str | None = None) -> None:
    """Write the briefing as one HTML page."""
    scoped_ground(project, Scope())
    with speaking(_language(project, language)):
        write_atomically(Path(path), to_html(shift_note(project)))
