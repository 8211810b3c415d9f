"""Libraries that only some models and commands need."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from atron_ros.errors import AtronError


def optional(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module of an optional extra, or say how to get it."""
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise AtronError(
            f'{purpose} needs {library}: run `pip install ".[{extra}]"` in the atron_ros folder'
        ) from None


def require_ros() -> None:
    if not (find_spec("rclpy") and find_spec("atron_ros.msg")):
        raise AtronError(
            "this needs ROS 2 and the built package: source your workspace, or use ./dev in a "
            "checkout. `atron run` needs neither."
        )
