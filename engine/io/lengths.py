"""Lengths and sizes as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from engine.errors import InputError

INCH, FOOT = 0.0254, 0.3048
METRES = {"m": 1.0, "mm": 0.001, "cm": 0.01, "in": INCH, "ft": FOOT}  # in one of each unit
LOWEST_CEILING = 1.5
_SPELLINGS = {
    r"(millimet(re|er)s?)": "mm",
    r"(centimet(re|er)s?)": "cm",
    r"(met(re|er)s?)": "m",
    r"(inch(es)?|in\.|''|’’|′′|[\"”“])": "in",
    r"(feet|foot|ft\.|['’‘′])": "ft",
}
_SMALLER_UNIT = {"ft": "in", "m": "cm"}
_NUMBER = r"(?:\d+[ -])?\d+/[1-9]\d*|\d+(?:[.,]\d*)?|[.,]\d+"
_UNIT = "mm|cm|m|ft|in"
_LENGTH = re.compile(rf"(?P<sign>-?)({_NUMBER}) ?(?:({_UNIT})(?:[ -]*({_NUMBER}) ?({_UNIT})?)?)?", re.ASCII)
_MAX_CHARACTERS = 80


def parse_length(text: str, unit: str = "m") -> float:
    """Metres from "4.2", "4,2", "420 cm", "4m20" or "13' 9 1/2"". A bare number is in `unit`."""
    match = _LENGTH.fullmatch(_tidy(text))
    if not match:
        raise InputError(
            f"Cannot read {text[:_MAX_CHARACTERS]!r} as a length: write it like 4.2, 420 cm or 13' 9\"."
        )
    sign, number, unit_given, rest, rest_unit = match.groups()
    unit = unit_given or unit
    metres = _value(number, unit) * METRES[unit]
    if rest:
        smaller = _SMALLER_UNIT.get(unit)
        # "4m2" might mean 4.02 m, 4.20 m or an area.
        if (
            not smaller
            or (rest_unit or smaller) != smaller
            or (unit == "m" and not rest_unit and len(rest) != 2)
        ):
            raise InputError(f"{text!r} is ambiguous: write it like 4.2, 4 m 20 cm or 13' 9\".")
        metres += _value(rest, smaller) * METRES[smaller]
    return round(-metres if sign else metres, 9)


def parse_size(text: str, unit: str = "m") -> tuple[float, float]:
    """Width and depth from "4.2x3.6", "4,2 x 3,6" or "420 × 360 cm", where the last unit serves both."""
    sides = _sides(text)
    if len(sides) != 2 or not all(map(str.strip, sides)):
        raise InputError(
            f"Cannot read {text[:_MAX_CHARACTERS]!r} as a size: write width x depth, like 4.2x3.6."
        )
    width, depth = (parse_length(side.strip(), unit_of_size(text, unit)) for side in sides)
    if min(width, depth) <= 0:
        raise InputError(f"The size {text!r} needs a width and a depth above zero.")
    return width, depth


def parse_ceiling(text: str, plan_unit: str) -> float:
    """Metres of a ceiling's height. A bare number is in the plan's unit, unless no ceiling is so low.

    People give a plan in centimetres and its height in metres, or one in inches and its height in feet.
    """
    units = [plan_unit, *["ft"] * (plan_unit == "in")]
    return next(
        (h for unit in units if (h := parse_length(text, unit)) >= LOWEST_CEILING), parse_length(text)
    )


def unit_of(texts: Iterable[str], default: str) -> str:
    """The first unit that is written in any of these lengths."""
    return next((unit for text in texts for unit in re.findall(_UNIT, _tidy(text))), default)


def unit_of_size(text: str, default: str = "m") -> str:
    """The last unit that is written in a size such as "420 x 360 cm"."""
    return unit_of(reversed(_sides(text)), default)


def unit_named(word: str) -> str | None:
    """A key of METRES, from such as "Feet"."""
    return unit if (unit := _tidy(word)) in METRES else None


def _sides(text: str) -> list[str]:
    return re.split(r"[x×*]|by", text.lower())


def format_length(metres: float, imperial: bool = False) -> str:
    """ "4.20 m" or "13' 9"", which `parse_length` reads back to the nearest centimetre or half inch."""
    if not imperial:
        return f"{metres:.2f} m"
    feet, inches = divmod(round(abs(metres) / INCH * 2) / 2, 12)
    return f"{'-' if metres < 0 else ''}{feet:.0f}' {inches:g}\""


def _tidy(text: str) -> str:
    if len(text) > _MAX_CHARACTERS:
        return ""
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", text)  # else "9½" would become 91/2
    text = " ".join(unicodedata.normalize("NFKC", spaced).lower().replace("⁄", "/").replace("−", "-").split())
    for spelling, unit in _SPELLINGS.items():
        text = re.sub(spelling, unit, text)
    return text


def _value(number: str, unit: str) -> float:
    if "/" in number:
        *whole, above, below = map(int, re.split("[ /-]", number))
        return sum(whole) + above / below
    # No room is measured in thousands of metres or feet, nor to a thousandth of a millimetre.
    if unit == "mm" and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
        return float(re.sub("[.,]", "", number))
    return float(number.replace(",", "."))
