import pytest
import torch

from engine.networks.plan_features import plan_features
from engine.networks.switches import Switches
from trainer.training.compact.losses import draw
from trainer.training.compact.presence import Presence

INSIDE = torch.ones(1, 12, 20)


@pytest.fixture(scope="module")
def presence(view_set):
    return Presence(view_set, switches=True)


@pytest.fixture
def push(presence, view_set):
    """How hard a step of training would raise a class's logits, where it fills these layers."""

    def measure(label, layers, *, on):
        channel = 1 + view_set.subject.classes.index(label)
        logits = torch.zeros(10, 16, 1, 12, 20)
        logits[0], logits[channel, layers, :, 2:10, :10] = 8, 10
        logits[1 + view_set.subject.classes.index("bed"), :3, :, 2:10, 12:] = 10 * (label != "bed")
        switches = None if on is None else torch.eye(9)[channel - 1][None] * on
        presence.switch_loss(
            draw(logits.requires_grad_(), 5), INSIDE, torch.tensor([13]), switches
        ).backward()
        return float(-logits.grad[channel].sum())

    return measure


@pytest.mark.parametrize("on", [None, False])
def test_an_essential_class_is_drawn_back_to_where_views_show_it(push, on):
    assert push("bed", slice(0, 3), on=on) == pytest.approx(0, abs=1e-3)
    assert push("bed", slice(0, 0), on=on) > 0.5
    assert push("bed", slice(12, 15), on=on) > 0.5


def test_other_classes_follow_their_switches(push):
    nowhere, somewhere = slice(0, 0), slice(0, 4)
    assert push("desk", nowhere, on=True) > 0.5
    assert push("desk", somewhere, on=False) < -0.02
    for layers, on in ((somewhere, True), (nowhere, False), (nowhere, None), (somewhere, None)):
        assert push("desk", layers, on=on) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("top", [5, 11])
def test_a_piece_inside_a_cabinet_does_not_count(presence, top):
    def push_on_chair(cabinet):
        logits = torch.zeros(10, 16, 1, 12, 20)
        logits[0], logits[1, :top, :, :6, :6], logits[3, :4, :, :5, :5] = 8, 12 * cabinet, 16
        switches = torch.zeros(1, 9)
        switches[0, [0, 2]] = 1
        drawing = draw(logits.requires_grad_(), 5)
        presence.switch_loss(drawing, INSIDE, torch.tensor([13]), switches).backward()
        return float(-logits.grad[3].sum())

    assert push_on_chair(cabinet=True) > 0.5 > 0.01 > push_on_chair(cabinet=False)


def test_the_switches_learn_what_rooms_hold_from_what_views_show(view_set):
    """Class 2 is in 60% of rooms, class 4 in half of those, and a view shows each half of the time."""
    torch.manual_seed(0)
    presence, inventory = Presence(view_set, switches=True), Switches(9, 12)
    features = plan_features(torch.ones(64, 4, 4, dtype=torch.uint8), torch.full((64,), 13))
    optimiser = torch.optim.Adam(inventory.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 800)

    def seen(holds):
        evidence = torch.zeros(10, 1, 64, 1, 1)
        evidence[1:, 0, :, 0, 0] = (holds * (torch.rand(64, 9) < 0.5)).T
        return evidence

    for _ in range(800):
        holds = torch.zeros(64, 9)
        holds[:, 2] = torch.rand(64) < 0.6
        holds[:, 4] = holds[:, 2] * (torch.rand(64) < 0.5)
        switches = inventory(torch.randn(64, 12), features).detach()
        presence.tally(presence.count(seen(switches), switches))
        optimiser.zero_grad()
        levels = inventory.levels(torch.randn(256, 1, 12), features[:1])
        presence.misfit(levels, presence.in_view(seen(holds))).backward()
        optimiser.step()
        schedule.step()
    on = inventory.levels(torch.randn(4000, 12), features[:1]) > 0
    shares = [float(share.float().mean()) for share in (on[:, 2], on[:, 4], on[:, 2] & on[:, 4], on[:, 0])]
    assert shares == pytest.approx([0.6, 0.3, 0.3, 0], abs=0.07)


def test_a_switch_is_seldom_halfway_and_a_search_can_still_feel_it():
    torch.manual_seed(0)
    latents = torch.randn(500, 12, requires_grad=True)
    features = plan_features(torch.ones(1, 20, 20, dtype=torch.uint8), torch.tensor([13]))
    switches = Switches(3, 12)(latents, features)
    assert ((switches - 0.5).abs() < 0.4).float().mean() < 0.06
    switches[:, 0].sum().backward()
    assert latents.grad.norm(dim=1).median() > 0.1
