import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from rockdash import Project
from rockdash.project.demo import create_demo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", create=True)


@pytest.fixture(scope="session")
def field_data():
    if not os.environ.get("ROCKDASH_FIELD_DATA"):
        pytest.skip("set ROCKDASH_FIELD_DATA to the folder of public field data")
    return Path(os.environ["ROCKDASH_FIELD_DATA"])


@pytest.fixture(scope="session")
def shared_demo(tmp_path_factory):
    """The tunnel demo, for tests that change nothing in it."""
    return create_demo(tmp_path_factory.mktemp("demo") / "Tunnel demo")


@pytest.fixture
def demo(shared_demo, tmp_path):
    return Project(shutil.copytree(shared_demo.path, tmp_path / "copy", ignore=shutil.ignore_patterns("uploads")))
