"""What Windows does differently, for the zip's own Python to run on a trained project. The zip has no pytest."""

import sys
import time
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.project import Project
from rockdash.project.jobs import Request


def after(job, *states):
    while (state := job.status().state) in states:
        time.sleep(0.2)
    return state


if __name__ == "__main__":
    project = Project(Path(sys.argv[1]))
    print("platform", sys.platform)

    with (project.path / "project.json").open("rb"):
        try:
            project.set(threshold=12)
        except RockdashError as error:
            print("held:", error)
    print("kept", Project(project.path).settings.threshold)

    before = len(project.manifest.runs)
    job = project.start_job(Request(title="Stack", recipes=[{"model": "stacking", "seed": 5}]))
    after(job, "starting")
    job.cancel()
    print("first", after(job, "running"), len(project.manifest.runs) - before)
    recipe = {"model": "stacking", "combination": "all:lr+lightgbm", "validation": "paper"}
    job = project.start_job(Request(title="Stack", recipes=[recipe]))
    print("second", after(job, "starting", "running"), len(project.manifest.runs) - before)
