"""Where the two kinds of project meet: either gives samples."""

from rockdash.project.cycles import extract_cycles
from rockdash.project.manifest import Manifest
from rockdash.project.recordings import extract_windows
from rockdash.project.store import Store
from rockdash.samples import Samples
from rockdash.settings import Settings


def extract(store: Store, manifest: Manifest, settings: Settings) -> Samples:
    return (extract_windows if manifest.is_rig else extract_cycles)(store, manifest, settings)
