"""What a model's name says that it is."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from math import inf

from engine.libraries.kinds import known_kinds
from engine.tables.library_kind import LibraryKind
from engine.tables.reading import read_table

Phrase = tuple[str, ...]

_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")  # lampWall, TVStand
_LINKS = frozenset(("with", "on", "for", "of"))  # a "chair with cushion" is a chair


def kinds_named(name: str, category: str = "") -> tuple[LibraryKind, ...]:
    """The kinds that `name` most likely stands for; none if it or its category is not furniture."""
    return () if has_phrase(f"{category} {name}", "refused") else kinds_in(name, category)


def kinds_in(name: str, category: str = "") -> tuple[LibraryKind, ...]:
    """The kinds of the phrase that says most. Its words may come in any order, as in `lampRoundTable`."""
    return next(iter(_meanings(_words(name), _words(category))), ())


def kinds_mentioned(name: str, category: str = "") -> tuple[LibraryKind, ...]:
    """The kinds of every phrase that is not part of a longer one: "sofa cushion" may be either."""
    return tuple(dict.fromkeys(kind for kinds in _meanings(_words(name), _words(category)) for kind in kinds))


def has_phrase(name: str, listed_as: str) -> bool:
    """Whether `name` holds one of the phrases that the table lists under the key `listed_as`."""
    return bool(_pattern(listed_as).search(" ".join(_words(name))))


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(read_table('library_names')[key])})(e?s)?\b")


@lru_cache(maxsize=4096)
def _words(text: str) -> Phrase:
    found = re.findall(r"[^\W\d_]+", _WORD_START.sub(" ", text).lower())
    spellings = _spellings()
    return tuple(word for each in found for word in spellings.get(each, (each,)))


@cache
def _spellings() -> dict[str, Phrase]:
    """Plurals and run-together phrases ("coffeetables"), as the table's words."""
    phrases = [*_vocabulary(()), *((word,) for phrase in _vocabulary(()) for word in phrase)]
    return {"".join(phrase) + ending: phrase for ending in ("es", "s", "") for phrase in phrases}


@lru_cache(maxsize=256)
def _vocabulary(category: Phrase) -> dict[Phrase, tuple[LibraryKind, ...]]:
    anywhere: defaultdict[Phrase, tuple[LibraryKind, ...]] = defaultdict(tuple)
    here: defaultdict[Phrase, tuple[LibraryKind, ...]] = defaultdict(tuple)
    for kind in known_kinds().values():
        for phrase in kind.words:
            anywhere[tuple(phrase.split())] += (kind,)
        for phrase in (phrase for word in set(category) for phrase in kind.words_in.get(word, ())):
            here[tuple(phrase.split())] += (kind,)
    return dict(anywhere | here)


@lru_cache(maxsize=4096)
def _meanings(words: Phrase, category: Phrase) -> tuple[tuple[LibraryKind, ...], ...]:
    """The kinds of each phrase in a name, the likeliest first."""
    end = next((at for at, word in enumerate(words) if at and word in _LINKS), len(words))
    place = {word: at for at, word in enumerate(words[:end])}
    vocabulary, accessories = _vocabulary(category), read_table("library_names")["accessories"]
    found = [phrase for phrase in vocabulary if phrase[0] in place and place.keys() >= set(phrase)]
    whole = [phrase for phrase in found if not any(set(phrase) < set(other) for other in found)]

    def weight(phrase: Phrase) -> tuple[int, ...]:
        last = max(place[word] for word in phrase)  # in English the last noun is the thing itself
        return len(phrase), phrase[0] not in accessories, last, -len(vocabulary[phrase])

    meanings = [vocabulary[phrase] for phrase in sorted(whole, key=weight, reverse=True)]
    # Of two words for one class the narrower counts: a "chandelier lamp" is not just any lamp.
    ordered = sorted(
        meanings, key=lambda kinds: len(kinds) if kinds[0].label == meanings[0][0].label else inf
    )
    return tuple(_in_its_room(kinds, (*words, *category)) for kinds in ordered)


def _in_its_room(kinds: tuple[LibraryKind, ...], words: Phrase) -> tuple[LibraryKind, ...]:
    """Where the words name a room with kinds of its own: those among `kinds`, or else of their class."""
    for room, names in read_table("library_names")["rooms"].items():
        if room in words or f"{room}s" in words:
            own = [known_kinds()[name] for name in names]
            named = tuple(kind for kind in kinds if kind in own)
            return named or tuple(kind for kind in own if kind.label == kinds[0].label)
    return kinds
