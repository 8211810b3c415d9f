"""Figures as the rows of a Markdown table."""

from harness import Figure

COLUMNS = ("benchmark", "what", "measured", "beside", "ratio", "target", "holds")


def line(*cells: str) -> str:
    return f"| {' | '.join([*cells, *[''] * (len(COLUMNS) - len(cells))])} |"


HEADER = f"{line(*COLUMNS)}\n{'|---' * len(COLUMNS)}|"


def row(name: str, figure: Figure) -> str:
    beside, ratio = figure.beside, ""
    if figure.theirs is not None:
        beside += f": {_amount(figure.theirs, figure.unit)}"
        if 0 < figure.value < figure.theirs:
            ratio = f"{_amount(figure.theirs / figure.value)}x less"
        elif figure.value and figure.theirs:
            ratio = f"{_amount(figure.value / figure.theirs)}x as much"
    targets = _targets(figure)
    verdict = ("yes" if holds(figure) else "**no**") if targets else ""
    measured = _amount(figure.value, figure.unit)
    return line(name, figure.what, measured, beside, ratio, ", ".join(targets), verdict)


def holds(figure: Figure) -> bool:
    return all(_targets(figure).values())


def _targets(figure: Figure) -> dict[str, bool]:
    value, unit, theirs = figure.value, figure.unit, figure.theirs
    kinds = (
        (figure.at_most, f"≤ {{}} {unit}", lambda most: value <= most),
        (figure.at_least, f"≥ {{}} {unit}", lambda least: value >= least),
        (figure.times_at_most, "≤ {}x as much", lambda times: value <= times * theirs),
        (figure.times_less, "≥ {}x less", lambda times: value * times <= theirs),
    )
    return {
        text.format(f"{bound:,g}").strip(): bool(kept(bound))
        for bound, text, kept in kinds
        if bound is not None
    }


def _amount(value: float, unit: str = "") -> str:
    return f"{value:{',.0f' if abs(value) >= 100 else '.3g'}} {unit}".strip()
