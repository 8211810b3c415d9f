"""Mistakes that a user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_QUOTED_CHARACTERS = 80
_MOST_CHOICES = 50


class AtronError(Exception):
    """Something a user can mend. Commands print the message alone and exit 2."""


def quoted(value: object) -> str:
    """Show what was given, on one short line that cannot steer a terminal."""
    text = repr(value)
    return text if len(text) <= _MOST_QUOTED_CHARACTERS else f"{text[:_MOST_QUOTED_CHARACTERS]}..."


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Word the refusal of a name, with the one that was probably meant."""
    choices = sorted(known)
    if close := get_close_matches(str(name).lower()[:_MOST_QUOTED_CHARACTERS], choices, n=1):
        return f"unknown {kind} {quoted(name)}; did you mean {quoted(close[0])}?"
    listed = ", ".join(map(plain, choices[:_MOST_CHOICES])) or "none"
    more = f" and {len(choices) - _MOST_CHOICES:,} more" if len(choices) > _MOST_CHOICES else ""
    return f"unknown {kind} {quoted(name)}; the choices are: {listed}{more}"


def plain(name: object) -> str:
    """Show a name with no quotes, unless it needs them."""
    text = str(name)
    return text if text.isprintable() and len(text) <= _MOST_QUOTED_CHARACTERS else quoted(text)
