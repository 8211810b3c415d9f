"""A child makes no choices that count. It looks at what its elders look at."""

from atron_ros.world.village.people import GATE, HOME, Person
from atron_ros.world.village.society import Society
from atron_ros.world.village.teacher import TASTE_RATIONS

SCHOOL_EVERY_DAYS = 2


def watch(society: Society, teacher: Person | None) -> None:
    """On school days follow the teacher, in safety. Otherwise watch a parent in the village."""
    day, lesson = society.land.day, None
    if teacher is not None and day % SCHOOL_EVERY_DAYS == 0 and teacher.sight.name != "hearth":
        lesson = teacher
    for child in society.people:
        if child.is_adult:
            continue
        if lesson and lesson.sight.name == "carcass":
            child.eat(TASTE_RATIONS)
        if lesson and "teacher" not in society.settings["unfelt"]:
            child.mentor = lesson
        elif near := [each for each in child.family.adults if each.where in (HOME, GATE)]:
            child.mentor = near[day % len(near)]
        if child.mentor:
            child.sight = child.mentor.sight
