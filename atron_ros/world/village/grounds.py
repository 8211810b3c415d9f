"""Where a village hunts."""

FOREST, RIVER, PLAIN = GROUNDS = ("forest", "river", "plain")
