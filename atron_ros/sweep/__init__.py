"""Any scenario over seeds and settings, on every core or a cluster."""

from atron_ros.sweep.intervals import Interval, interval
from atron_ros.sweep.results import Estimate, Results, load_sweep
from atron_ros.sweep.sweeping import sweep

__all__ = ["Estimate", "Interval", "Results", "interval", "load_sweep", "sweep"]
