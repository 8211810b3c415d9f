"""Write, read and replay rosbag2 recordings, with no need of ROS."""

from atron_ros.bags.life import Life, load_lives
from atron_ros.bags.recording import Recording, load_run
from atron_ros.bags.seeking import load_minds

__all__ = ["Life", "Recording", "load_lives", "load_minds", "load_run"]
