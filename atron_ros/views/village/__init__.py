"""A village for people: its history, map, ties and biographies."""
