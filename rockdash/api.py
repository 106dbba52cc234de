"""The `Project` of Python programs: a project, and the questions that the dashboard asks of it."""

from typing import Any

import pandas as pd

from rockdash import project
from rockdash.analysis.briefing import briefing_of
from rockdash.analysis.ground import ground_of
from rockdash.classes import scheme_for
from rockdash.errors import RockdashError
from rockdash.language import tr
from rockdash.tunnel.geology.deviation import against_design
from rockdash.tunnel.geology.face_log import as_driven, resolve


class Project(project.Project):
    """A project folder, with its data and its runs. With `create`, it is made if it does not exist yet."""

    def status(self) -> dict[str, Any]:
        """The briefing, as plain values."""
        return briefing_of(self).plain()

    def compare(self) -> pd.DataFrame:
        """Design against mapped class in driving order, for the ground that has both."""
        if self.design().empty:
            raise RockdashError(
                tr("The project has no design classes. Add them with: rockdash labels PROJECT FILE --design")
            )
        if self.manifest.data_files and len(self.extract()):
            ground = ground_of(self)
            table, direction = ground.against_design, -1 if ground.backwards else 1
        else:
            scheme = scheme_for({*self.manifest.logged_classes, *self.design()["class"]}, self.settings.classes)
            design, mapped = (resolve(log, scheme) for log in (self.design(), self.face_log_revision()))
            cycles = pd.DataFrame(columns=["place", "time", "stroke_time", "penetration"], dtype=float)
            table, direction = against_design(design, mapped, cycles, scheme), self.manifest.direction
        return self.stationing().written(as_driven(table, direction))
