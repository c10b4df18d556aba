import os
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep tests out of the user's cache."""
    os.environ["SFL_LYRICS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def link():
    """Return a function that makes a symbolic link, or skips the test where none can be made."""

    def link(path, target):
        with suppress(OSError) if os.name == "nt" else nullcontext():
            Path(path).symlink_to(target, target_is_directory=True)
        if not Path(path).is_symlink():
            pytest.skip("Windows allows links only in developer mode.")

    return link
