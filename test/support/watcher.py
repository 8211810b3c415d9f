"""A robot's drivers on a host that the probe cannot reach. It prints a line for each step."""

import sys

import rclpy

from atron_ros.msg import InnerState, Percept
from support.base import Base, frighten

if __name__ == "__main__":
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    robot = sys.argv[1]
    node = rclpy.create_node("turtlebot3_node", namespace=robot)
    base, percepts = Base(node, robot), [Percept()]
    frighten(node, robot)

    def report(state):
        print(state.steps, percepts[-1].allies, int(base.moving()), flush=True)

    node.create_subscription(Percept, "percept", percepts.append, 10)
    node.create_subscription(InnerState, "inner_state", report, 10)
    rclpy.spin(node)
