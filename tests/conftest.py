import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("goldgate", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("goldgate")


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("GOLDGATE_TEST_DATA")
    if not folder:
        pytest.skip("GOLDGATE_TEST_DATA does not name the folder of public data")
    return Path(folder).resolve()
