import os

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep tests out of the user's cache."""
    os.environ["SFL_LYRICS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
