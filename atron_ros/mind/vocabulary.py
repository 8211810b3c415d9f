"""What a robot can do and say. Saved minds rely on the order of both lists."""

ACTIONS = ("flee", "freeze", "watch", "approach")
FLEE, FREEZE, WATCH, APPROACH = range(len(ACTIONS))
ACTION_INDEX = {name: index for index, name in enumerate(ACTIONS)}

WORDS = (
    *("AuuAu", "Gauwa", "uauaga", "Awa", "Guaa", "Bau", "Pabu", "Bupapa", "Aga"),
    *("Uwaa", "Gawo", "Auo", "Gau", "Uau", "Ahaa", "Gura", "Aro", "Uro"),
)
SILENCE = -1
