"""For tests that need a program or an optional package."""

import os

import pytest


def require(found, reason):
    """Skips the test, or the module, unless `found`. Under POLAR_REQUIRE_TOOLS=1 it fails instead."""
    if not found:
        if os.environ.get("POLAR_REQUIRE_TOOLS") == "1":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason, allow_module_level=True)
    return found
