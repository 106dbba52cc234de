"""What does the vibration look like?"""

from functools import partial

from rockdash.language import tr
from rockdash.ui.data import rig_tables, signal_views, tunnel_vibration
from rockdash.ui.parts import notices, prerequisites, widgets

project = prerequisites.project(tr("Signals"), tr("What does the vibration look like?"))
if project.manifest.is_rig:
    rig_tables.window_setting(project)
samples = prerequisites.samples(project)

if samples.is_rig:
    notices.notes([*samples.problems, *samples.notes])
    sections = {
        "spectrograms": (tr("Spectrograms"), signal_views.spectrograms),
        "waveforms": (tr("Waveforms"), signal_views.waveforms),
        "rocks": (tr("Rocks side by side"), signal_views.rocks),
        "bank": (tr("Filter bank"), signal_views.filter_bank),
        "features": (tr("Features"), signal_views.feature_summary),
        "influences": (tr("What moves the signals"), signal_views.influences),
    }
    widgets.tabs({name: (title, partial(show, project)) for name, (title, show) in sections.items()}, "signals_tab")
elif len(logged := samples.origin.dropna(subset="log_cycle")):
    of_log = partial(signal_views.tunnel_cycle, project, logged, samples.features["rpm"])
    if project.recordings():
        tabs = {
            "vibration": (tr("Vibration"), partial(tunnel_vibration.show, project)),
            "log": (tr("The log's channels"), of_log),
        }
        widgets.tabs(tabs, "tunnel_signals_tab")
    else:
        of_log()
else:
    prerequisites.stop_and_point(
        tr("A spectrogram needs raw logs or rig recordings, and this project has none."), "data", tr("Add files")
    )
