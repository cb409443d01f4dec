"""The planned preset's first stage."""

import json
from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from engine.designer import Designer
from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import LONGEST
from engine.networks.model_file import load_model
from engine.networks.planner import Planner
from engine.room import Room
from engine.voxels.volume import GRID
from tests.trainer.tiny_runs import PLANNED, run
from trainer.data.view_set import ViewSet
from trainer.training.loop import MODEL, DivergedError
from trainer.training.planned.likelihood import DOUBT, NOISE_SHAPE, explain, log_likelihood, surrogate_loss
from trainer.training.planned.survey import lifted, measure_kinds


def dense_loss(planner, view, kinds, boxes):
    """Of one view with its boxes given: over every cell, one piece after another."""
    facts, layout = planner.facts, planner.empty(view.plans, view.layers.long())
    unseen = 1 - facts.in_sight(view.reached, layout.layers)[0]
    loss = 0
    for kind in (kind for kind in facts.rank.argsort().tolist() if facts.channel[kind] == SKETCHED):
        for box in [*boxes[kinds == kind], None]:
            features, logits = planner.read(layout.cells[0])
            odds = logits[..., kind].exp() * layout.inside[0]
            if box is None:
                loss += (1 + DOUBT) * odds.sum().log1p() - (odds * unseen[kind]).sum().log1p()
                break
            (x, y), (width, depth), own = (box[:2] + box[3:5]) // 2, box[3:5] - box[:2], torch.tensor([kind])
            size = (width - 1) * LONGEST + depth - 1
            sizes, hidden = planner.size_logits(features[x, y][None], layout.walls[:, x, y], own)
            heights = planner.height_logits(hidden, own, size[None], layout.layers)
            loss += odds.sum().log1p() - logits[x, y, kind] - sizes[0, size]
            loss -= heights[0, box[2] * GRID[2] + box[5] - 1]
            layout = planner.with_boxes(layout, own, box[None])
    return loss


def test_the_sampled_gradient_is_the_dense_one_on_average(view_set):
    torch.manual_seed(0)
    planner, copies = Planner(len(view_set.subject.classes), 8), 128
    planner.facts = measure_kinds(view_set.training, view_set.subject, 2)
    torch.nn.init.normal_(planner.kind_places)
    views = lifted(view_set.training[:16], planner.facts)
    row = ((views.pieces[..., 0] >= 0).sum(1) - 5).abs().argmin()
    views, noise = views[row.repeat(copies)].cropped(), torch.rand(NOISE_SHAPE).repeat(copies, 1, 1)
    noise[..., 2] = (torch.arange(copies)[:, None] + 0.5) / copies  # the same boxes, and other cells
    found = explain(planner, views, noise)
    names, weights = zip(*planner.named_parameters(), strict=True)
    sampled = torch.autograd.grad(surrogate_loss(planner, views, found) / copies, weights)
    dense = torch.autograd.grad(dense_loss(planner, views[:1], found.kinds[0], found.boxes[0]), weights)
    errors = {
        name: float((a - b).norm() / b.norm()) for name, a, b in zip(names, sampled, dense, strict=True)
    }
    assert {name: error for name, error in errors.items() if not error < 0.01} == {}


def test_a_short_run_raises_the_held_out_likelihood(view_set, tmp_path):
    run(tmp_path, view_set, replace(PLANNED, planner_share=1, planner_rate=0.02, steps_a_tick=12), steps=24)
    early, late = (json.loads(line)["held-out likelihood"] for line in (tmp_path / "log.jsonl").open())
    planner = load_model(tmp_path / MODEL).generator.planner
    assert late > early + 3
    assert log_likelihood(planner, lifted(view_set.held_out, planner.facts)) == pytest.approx(late, abs=0.5)


def test_the_planner_that_is_kept_is_the_best_on_held_out_views(view_set, tmp_path, monkeypatch):
    scores, judged = iter([-9.0, -2.0, -5.0]), []  # at the start, at the tick, and at the end of its stage

    def score(planner, _):
        judged.append(deepcopy(planner))
        return next(scores)

    monkeypatch.setattr("trainer.training.planned.learner.log_likelihood", score)
    run(tmp_path, view_set, PLANNED)
    kept = load_model(tmp_path / MODEL).generator.planner.kind_places.half()
    assert [torch.equal(kept, planner.kind_places.half()) for planner in judged] == [False, True, False]
    assert json.loads((tmp_path / "log.jsonl").read_text().splitlines()[-1])["held-out likelihood"] == -2


def test_a_planner_that_diverges_stops_the_run(view_set, tmp_path):
    with pytest.raises(DivergedError, match="before step 3"):
        run(tmp_path, view_set, replace(PLANNED, planner_rate=1e30))


@pytest.mark.parametrize(
    ("room_type", "classes", "shown", "added"),
    [
        ("ship's_cabin", ("bunk", "sea chest", "parrot"), {"bed": 1, "wardrobe": 2}, [True, True, False]),
        ("bedroom", ("bed",), {"bed": 1}, [True]),
        ("bedroom", ("bed", "desk"), {}, [False, False]),
        ("kitchen", ("kitchen_base", "stove"), {"bed": 1}, [False, False]),
    ],
    ids=["unknown, and one never seen", "one class", "no pieces", "none planned"],
)
def test_any_classes_train_and_draw(view_set, tmp_path, room_type, classes, shown, added):
    channels = torch.tensor([0, *(shown.get(name, 0) for name in view_set.subject.classes)]).byte()
    splits = (
        replace(v, labels=channels[v.labels.long()]) for v in (view_set.training[:16], view_set.held_out[:4])
    )
    views = ViewSet(replace(view_set.subject, room_type=room_type, classes=classes), *splits)
    run(tmp_path, views, replace(PLANNED, planner_share=0.3), steps=3)
    assert load_model(tmp_path / MODEL).generator.planner.facts.added.tolist() == added
    design = Designer(device="cpu", models=[tmp_path / MODEL]).raw(Room.rectangle(room_type, 4, 4), 0)
    assert design.volume.probabilities.sum(-1) == pytest.approx(1, abs=1e-4)
    assert all(added[classes.index(box.name)] for box in design.scene.recipe.sketch or ())
