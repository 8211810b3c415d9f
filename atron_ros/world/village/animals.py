"""The animals of a land whose scenario names no others."""

from typing import Any

from atron_ros.world.village.grounds import FOREST, PLAIN, RIVER


def _prey(ground: str, look: str, size: float, chance: float, food: float, **rest: float) -> Any:
    return {**_animal(ground, look, size, chance), "food": food, **rest}


def _animal(ground: str, look: str, size: float, chance: float, **rest: float) -> Any:
    return {"ground": ground, "look": list(look), "size": size, "chance": chance, **rest}


# Any two of these looks, and those in sights.py, share no more than half their features.
PREY = {
    "hare": _prey(FOREST, "10011001", 0.1, 0.75, 5),
    "boar": _prey(FOREST, "10010110", 0.3, 0.2, 16, hunters=2, danger=0.1, harm=0.3),
    "fish": _prey(RIVER, "01011010", 0.1, 0.9, 4.5),
    "antelope": _prey(PLAIN, "01100110", 0.2, 0.75, 10),
    "buffalo": _prey(PLAIN, "01101001", 0.5, 0.25, 40, hunters=3, danger=0.2, harm=0.6),
}
PREDATORS = {
    "wolf": _animal(FOREST, "01010101", 0.4, 0.01, danger=0.2, harm=0.3),
    "lion": _animal(PLAIN, "10101010", 0.8, 0.3, danger=0.7, harm=0.9),
    "hyena": _animal(PLAIN, "10100101", 0.5, 0.1, danger=0.5, harm=0.6),
}
