"""What a name says that a room or a thing is, in several languages."""

import re
import unicodedata
from collections.abc import Container
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import count

from engine.export.common import one_line
from engine.tables.reading import read_table

LONGEST_NAME = 200


def plain_words(text: str) -> str:
    """Lower case, without accents, digits or punctuation, and with "livingRoom" as two words."""
    text = unicodedata.normalize("NFKD", re.sub("(?<=[a-z])(?=[A-Z])", " ", text[:LONGEST_NAME]).casefold())
    return " ".join(re.findall(r"[^\W\d_]+", "".join(c for c in text if not unicodedata.combining(c))))


@cache
def _phrases(table: str) -> dict[str, str]:
    rows = read_table(table)["names"]
    return {plain_words(phrase): meaning for meaning, row in rows.items() for phrase in row.split(",")}


@lru_cache(maxsize=4096)
def meanings(text: str, table: str) -> tuple[str, ...]:
    """Of the phrases of `resources/<table>.toml` in the text, in its order. A longer phrase hides its parts.

    Failing that, a word may end in one, as German and Dutch compounds do, or be a slip of the pen.
    """
    words, phrases = f" {plain_words(text)} ", _phrases(table)
    found = {}
    for phrase in sorted((each for each in phrases if each in words), key=len, reverse=True):
        if match := re.search(rf" {phrase}(e?s)? ", words):
            found[match.start()] = phrases[phrase]
            words = words[: match.start() + 1] + "-" * (len(match[0]) - 2) + words[match.end() - 1 :]
    for at, word in enumerate([] if found else words.split()[:4]):
        ends = sorted((each for each in phrases if len(each) > 4 and word.endswith(each)), key=len)
        if like := ends[-1:] or (get_close_matches(word, phrases, 1, 0.92) if len(word) > 5 else []):
            found[at] = phrases[like[0]]
    return tuple(dict.fromkeys(found[at] for at in sorted(found)))


def tidy(name: str) -> str:
    """A user's text as a name: one short line of printable characters."""
    return one_line(name[:LONGEST_NAME])


def unique(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of "name 2", "name 3" and so on that is not taken."""
    return next(each for n in count(1) if (each := f"{name} {n}" if n > 1 else name) not in taken)
