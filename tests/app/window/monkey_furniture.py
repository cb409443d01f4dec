"""Random actions on the user's own furniture."""

from functools import partial

from app.controllers import furnishing
from engine.editing.own_furniture import OwnPiece

OWN = (
    OwnPiece("Our bed", "bed", "double", (1.6, 2.0, 0.95)),
    OwnPiece("PAX", "cabinet", "wardrobe", (1.5, 0.6, 2.36)),
    OwnPiece("Piano", "piano", None, (1.45, 0.6, 1.2)),
)


def actions(monkey):
    return {partial(action, monkey): weight for action, weight in ((type_in, 6), (rearrange, 3), (bring, 2))}


def type_in(monkey):
    details, choose = monkey.window.pieces_panel.details, monkey.random.choice
    monkey.select()
    if details.pages.isVisible():
        monkey.user.click(choose(list(details.pages.buttons.values())))
    fields = [details.name, *details.sides.values(), *details.places.values()]
    if fields := [field for field in fields if field.isVisible()]:
        monkey.user.type(choose(fields), choose(("0.5", "90", "1,2", "2' 6", "0", "<b>Gran's")))


def rearrange(monkey):
    """Whether or not it succeeds, the room has the same pieces."""
    user = monkey.user
    user.settle()
    before = {piece.name: piece.size for piece in user.scene.pieces}
    user.leave_fields()
    user.press("Shift+G")
    user.settle()
    assert {piece.name: piece.size for piece in user.scene.pieces} == before


def bring(monkey):
    command = monkey.random.choice((furnishing.bring, furnishing.design_around, furnishing.arrange_only))
    command(monkey.controller, monkey.random.sample(OWN, 2))
