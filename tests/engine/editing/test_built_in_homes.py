import pytest

from engine.design import HomeRequest
from engine.designer import Designer
from engine.editing.built_in_homes import built_in_homes


@pytest.fixture(scope="module")
def designer():
    return Designer()


@pytest.mark.parametrize("title", built_in_homes())
def test_every_room_of_a_built_in_plan_is_furnished_soundly(designer, title):
    home = built_in_homes()[title]
    design = designer.design_home(HomeRequest(home, seed=5))
    assert design.home.plan == home.plan
    assert design.designs.keys() == home.rooms.keys() - {"balcony"}
    assert [fault for each in design.designs.values() for fault in each.faults] == []
