"""Seeded damage to good inputs. `--hypothesis-profile thorough` does thirty times as much."""

import re
import signal
import traceback
import warnings
from collections import Counter
from copy import deepcopy
from random import Random

from hypothesis import settings

from atron_ros.errors import AtronError

_MOST_CPU_S, _MOST_MESSAGE_CHARACTERS = 10, 2000
_NUMBERS = [0, 1, 2, 0x7F, 0xFF, 0xFFFF, 2**31 - 1, 2**32 - 1, 2**62, 2**63 - 1, 2**64 - 1]
_NUMBERS += [0x7FF8 << 48, 0x7FF0 << 48, 0x7FE0 << 48, 0x7FC0 << 16]  # NaN, inf, 1e308, NaN
SIGNS = [
    *"[]{}:,-?&*!|>'\"%#~=.\\\t\n\r\0\x85\xa0\u2028\u3000\uff1a\ufeff ",
    *("&a ", "*a", "<<: ", "---\n", "? ", ": ", "- ", "!!int ", "!!set ", "!!binary ", "獅子"),
]
VALUES = [
    *("", "0", "1", "2", "-1", "0.5", "-0", "1e-320", "1e30", "1e999", "nan", "9" * 5000, "\uff15"),
    *("no", "any", "cue", "a\0b", "\x1b[2J", "x" * 5000, "~nobody/x", "a\nb", "ライオン", "$^$"),
    *("atron", "fear_v1", "hopfield", "conditioning", "neural", "script", "savanna", "turnstile"),
    *(None, [], {}, [[]], [None], ["1", "1"], {"a": None}, {None: "1"}, [{"a": ["1"]}]),
]


def fuzz(attempt, rounds):
    """Call `attempt(dice)`, which checks its own result. The only other end is a clear refusal."""
    ends, faults = Counter(), {}
    for seed in range(rounds * settings().max_examples // 30):
        try:
            ends[_end_of(attempt, Random(seed))] += 1
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if re.search("/(atron_ros|test)/", frame.filename)]
            where = " < ".join(f"{each.name}:{each.lineno}" for each in ours[:-5:-1])
            faults.setdefault(where, f"seed {seed}: {repr(error)[:300]} in {where}")
    print(dict(ends))
    assert not faults, "\n".join(faults.values())
    assert len(ends) == 2, f"the damage is too slight or too great to show anything: {ends}"


def _end_of(attempt, dice):
    def give_up(*_):
        raise RuntimeError(f"still at it after {_MOST_CPU_S} s of CPU")

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, _MOST_CPU_S)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            attempt(dice)
    except AtronError as error:
        message = str(error)
    else:
        return "accepted"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    assert 0 < len(message) < _MOST_MESSAGE_CHARACTERS, message
    assert "\x1b" not in message, message
    return "refused"


def damaged(dice, data):
    """Flip, overwrite, cut or repeat some bytes."""
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 5])):
        at = dice.randrange(len(data) + 1)
        match dice.randrange(8):
            case 0:
                del data[at : at + dice.choice([1, 4, 50, len(data)])]
            case 1:
                data[at:at] = data[dice.randrange(at + 1) : at][-200:]
            case 2 | 3 | 4:
                width = dice.choice([1, 4, 8])
                at -= (at - 4) % width if at >= 4 else 0  # where CDR puts a number
                data[at : at + width] = dice.choice(_NUMBERS).to_bytes(8, "little")[:width]
            case _:
                data[at : at + 1] = dice.randbytes(1)
    return bytes(data)


def mistyped(dice, text):
    """Put in signs that mean something to YAML, or lose some characters."""
    for _ in range(dice.choice([1, 1, 3])):
        at = dice.randrange(len(text) + 1)
        text = text[:at] + dice.choice([*SIGNS, ""]) + text[at + dice.choice([0, 0, 1, 8]) :]
    return text


def places(node, path=()):
    """Yield the path to each value of a document."""
    pairs = (
        node.items() if isinstance(node, dict) else enumerate(node) if type(node) is list else ()
    )
    for key, value in pairs:
        yield (*path, key)
        yield from places(value, (*path, key))


def altered(dice, document):
    """Replace, remove, rename or repeat a value somewhere in a document."""
    document = deepcopy(document)

    def pick():
        *path, key = dice.choice(list(places(document)))
        parent = document
        for part in path:
            parent = parent[part]
        return parent, key

    (parent, key), (other, other_key) = pick(), pick()
    match dice.randrange(6):
        case 0:
            del parent[key]
        case 1:
            parent[key] = deepcopy(other[other_key])
        case 2 if isinstance(parent, list):
            parent.append(deepcopy(parent[key]))
        case 2:
            names = [each for each in VALUES if isinstance(each, str)]
            parent[dice.choice([str(other_key), dice.choice(names)])] = parent.pop(key)
        case _:
            parent[key] = deepcopy(dice.choice(VALUES))
    return document
