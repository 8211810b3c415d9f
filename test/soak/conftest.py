"""These are small among the tests, and full soaks with --soak; see docs/faults.md."""

import pytest

_SOAK_TIMEOUT_S = 7200


def pytest_addoption(parser):
    parser.addoption("--soak", type=int, help="a soak's percepts, cycles, kills or partitions")


def pytest_collection_modifyitems(config, items):
    for item in items if config.getoption("--soak", None) else ():
        item.add_marker(pytest.mark.timeout(_SOAK_TIMEOUT_S))


@pytest.fixture
def count(request, monkeypatch):
    """The size that was asked for, or None."""
    if size := request.config.getoption("--soak", None):
        monkeypatch.setattr("support.ros.HARD_TIMEOUT_S", _SOAK_TIMEOUT_S)
    return size
