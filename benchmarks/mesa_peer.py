"""Mesa's WolfSheep example. It needs Python 3.12 and `mesa[network]` 3.5, but no atron_ros.

Usage: python mesa_peer.py speed|populations SETTINGS_JSON TICKS. It prints JSON.
"""

import json
import math
import sys
from time import process_time
from unittest.mock import patch

import mesa
import numpy as np
from mesa.examples.advanced.wolf_sheep.agents import Animal, Sheep, Wolf
from mesa.examples.advanced.wolf_sheep.model import WolfSheep, WolfSheepScenario

SEEDS = 40


def mesa_model(settings: dict, seed: int) -> WolfSheep:
    sheep, wolves = settings["sheep"], settings["wolves"]
    return WolfSheep(
        WolfSheepScenario(
            width=settings["width"],
            height=settings["height"],
            grass_regrowth_time=settings["grass"]["regrowth"],
            initial_sheep=sheep["count"],
            sheep_reproduce=sheep["breeding"],
            sheep_gain_from_food=sheep["gain"],
            initial_wolves=wolves["count"],
            wolf_reproduce=wolves["breeding"],
            wolf_gain_from_food=wolves["gain"],
            rng=seed,
        )
    )


def mesa_census(model: WolfSheep, ticks: int) -> np.ndarray:
    for _ in range(ticks):
        model.step()
    counted = model.datacollector.model_vars
    return np.transpose([counted[name] for name in ("Sheep", "Wolves", "Grass")])


def speed(settings: dict, ticks: int) -> float:
    """Give the seconds of an animal's step. Building the model is not timed."""
    model = mesa_model(settings, 0)
    began_s = process_time()
    census = mesa_census(model, ticks)
    return (process_time() - began_s) / census[:-1, :2].sum()


def populations(settings: dict, ticks: int) -> tuple[str, list]:
    """Let Mesa's animals walk as ours do. Eating, dying, breeding and grass stay Mesa's own."""
    side, spawn = settings["width"], Animal.spawn_offspring

    def walk(animal: Animal) -> None:
        dice = animal.random
        if not hasattr(animal, "place"):
            animal.place = [corner + dice.random() for corner in animal.cell.coordinate]
        if not hasattr(animal, "heading_deg"):
            animal.heading_deg = dice.randrange(360)
        animal.heading_deg += dice.choice((-30, 0, 30))
        (x, y), heading = animal.place, math.radians(animal.heading_deg)
        animal.place = [(x + math.cos(heading)) % side, (y + math.sin(heading)) % side]
        animal.cell = animal.model.grid[tuple(int(each) % side for each in animal.place)]

    def bear(parent: Animal) -> None:
        spawn(parent)
        parent.cell.agents[-1].place = parent.place

    with (
        patch.object(Sheep, "move", walk),
        patch.object(Wolf, "move", walk),
        patch.object(Animal, "spawn_offspring", bear),
    ):
        runs = [mesa_census(mesa_model(settings, seed), ticks) for seed in range(SEEDS)]
    return mesa.__version__, np.array(runs).tolist()


if __name__ == "__main__":
    job = {"speed": speed, "populations": populations}[sys.argv[1]]
    print(json.dumps(job(json.loads(sys.argv[2]), int(sys.argv[3]))))
