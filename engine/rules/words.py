"""The everyday words for furniture, such as "couch" or "double bed"."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.scene import Piece
from engine.tables.classes import furniture_classes
from engine.tables.reading import plain_name


def _letters(word: str) -> str:
    return plain_name(word).replace("_", "")


def _listed() -> Iterator[tuple[str, str, str | None]]:
    """Each word of the tables, with its label and kind."""
    for label, known in furniture_classes().items():
        sources = [
            (None, known.words),
            *((kind, (own.name, *own.words)) for kind, own in known.kinds.items()),
        ]
        sources += [(None if own.kind == label else own.kind, own.words) for own in known.library.values()]
        yield from ((word, label, kind) for kind, words in sources for word in words)


def everyday_words() -> set[str]:
    """Those that `meaning_of` knows."""
    return {word.replace("_", " ") for word, _, _ in _listed() if _letters(word) in _meanings()}


@cache
def _meanings() -> dict[str, tuple[str, str | None]]:
    """A word's label, and its kind if it names just one. A word that names several labels is left out."""
    named: defaultdict[str, set[tuple[str, str | None]]] = defaultdict(set)
    for word, label, kind in _listed():
        named[_letters(word)].add((label, kind))
    meanings: dict[str, tuple[str, str | None]] = {}
    for word, found in named.items():
        (label, kind), *others = found
        if all(other == label for other, _ in others):
            meanings[word] = label, None if others else kind
    return meanings | {_letters(label): (label, None) for label in furniture_classes()}


def meaning_of(word: str) -> tuple[str, str | None]:
    """The label and kind that a word stands for. An unknown word is a label of its own."""
    name = _letters(word)
    return _meanings().get(name) or _meanings().get(name.removesuffix("s"), (word, None))


def understood(piece: Piece) -> Piece:
    """With the label and kind that its label stands for: a "wardrobe" is a cabinet of that kind."""
    label, kind = meaning_of(piece.label)
    return replace(piece, label=label, kind=piece.kind or kind)


def is_called(piece: Piece, word: str) -> bool:
    """Whether the word is the piece's label, its kind, or an everyday word for either."""
    known, (label, kind) = understood(piece), meaning_of(word)
    return plain_name(word) in piece.names or (known.label == label and kind in (None, known.kind))
