import os

import pytest
from hypothesis import settings

import sentcore

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def analyzer():
    return sentcore.load()
