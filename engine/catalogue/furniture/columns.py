"""Columns, painted and skirted like the walls."""

from engine.catalogue.blueprint import Blueprint, Sketch, around


def _square(s: Sketch) -> None:
    s.box("trim", s.xs, s.ys, (0, 0.09))
    s.box("wall", around(0, s.w - 0.02), around(0, s.d - 0.02), (0.09, s.h), 0.003)


BLUEPRINTS = (Blueprint("column", "Column", _square, ((0.3, 0.3, 2.5),), "column", "column", any_size=True),)
