import json
import subprocess
import sys

import pytest
import torch

from engine.errors import InputError
from engine.networks.model_file import load_model
from tests.trainer.tiny_runs import COMPACT, CPU, run
from trainer.cli import main
from trainer.data.batches import Sampler
from trainer.synth.views import synthesise
from trainer.training.compact import losses
from trainer.training.compact.learner import CompactLearner
from trainer.training.loop import MODEL
from trainer.training.run_state import RunState


@pytest.fixture(scope="module")
def finished(view_set, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run(folder, view_set, COMPACT)
    return folder


def test_a_run_leaves_a_model_previews_and_a_log(finished, view_set):
    assert load_model(finished / MODEL).card.classes == view_set.subject.classes
    assert [path.stem for path in sorted((finished / "previews").iterdir())] == [
        "0000003",
        "0000006",
        "0000009",
    ]
    first, _, last = map(json.loads, (finished / "log.jsonl").read_text().splitlines())
    assert "KL" in first
    assert "score gap" in last


def test_a_run_is_neither_overwritten_nor_resumed_on_other_views(finished, view_set):
    with pytest.raises(InputError, match="already holds a run"):
        run(finished, view_set, COMPACT)
    with pytest.raises(InputError, match="other views"):
        run(finished, synthesise("bedroom", 4, 1, seed=5), COMPACT, resume=True)


def test_both_stages_learn(view_set):
    learner, random = CompactLearner(view_set, COMPACT, CPU), torch.Generator().manual_seed(0)
    batch = Sampler(view_set, CPU.device, learner.dtype).draw(4, random)
    noise = torch.randn(4, 8, generator=random)
    errors = [learner.reconstruction_step(batch, noise, 50, 0.5)["reconstruction"] for _ in range(25)]
    assert errors[-1] < 0.6 * errors[0]
    before = [weight.clone() for weight in learner.generator.parameters()]
    state = RunState(COMPACT, "", 100, None, step=50, adversarial_from=0.1)
    learner.advance(state, random)
    assert not any(map(torch.equal, before, learner.generator.parameters()))
    gaps = [learner.adversarial_step(batch, noise, step, 0.5)["score gap"] for step in range(10)]
    assert gaps[-1] > gaps[0]


def test_a_drawing_is_sharp_and_has_the_gradients_of_a_plain_softmax():
    logits = torch.randn(4, 3, 2, dtype=torch.double, requires_grad=True)
    by_volumes, by_occupancy = torch.randn_like(logits), torch.randn_like(logits[0])

    def slope(volumes, occupancy):
        return torch.autograd.grad((volumes * by_volumes).sum() + (occupancy * by_occupancy).sum(), logits)

    drawing, soft = losses.draw(logits, 5), logits.softmax(0)
    torch.testing.assert_close(drawing.volumes, (5 * logits).softmax(0))
    torch.testing.assert_close(drawing.occupancy, 1 - drawing.volumes[0])
    torch.testing.assert_close(slope(*drawing[:2]), slope(soft, 1 - soft[0]))


def test_only_solid_voxels_over_the_ceiling_are_penalised():
    logits = torch.zeros(3, 16, 2, 4, 4)
    logits[0], logits[1, 14] = 8, 12
    assert losses.above_ceiling(logits, torch.tensor([15, 16])) == 0
    assert losses.above_ceiling(logits, torch.tensor([16, 16])) == 0
    assert losses.above_ceiling(logits, torch.tensor([14, 16])) > 0


def test_a_gap_behind_a_piece_costs_more_than_filling_it():
    inside = torch.zeros(1, 8, 8)
    inside[:, :6] = 1

    def penalty(xs):
        volume = torch.zeros(2, 16, 1, 8, 8)
        volume[1, :10, :, xs, 1:7] = 1
        volume[0] = 1 - volume[1]
        return losses.shape_penalty(volume, volume, inside, COMPACT)

    assert penalty(slice(3, 6)) < penalty(slice(3, 4))


def test_train_runs_without_the_desktop_libraries(view_folder, tmp_path):
    script = """
import sys
for name in "shapely h5py trimesh appdirs matplotlib PySide6 pyvista vtk".split():
    sys.modules[name] = None
from trainer.cli import main
sys.exit(main(sys.argv[1:]))
"""
    words = "--steps", "3", "--set=batch=2", "--set=planner_share=0.3", "--set=reconstruction_share=0.3"
    subprocess.run(
        [sys.executable, "-c", script, "train", view_folder, "--out", tmp_path, *words], check=True
    )
    model = load_model(tmp_path / MODEL)
    assert model.generator.planner and model.card.training["steps"] == 3
    assert "score gap" in (tmp_path / "log.jsonl").read_text(), "it got to the last stage"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("synth --type garage --out {tmp}", "no synthetic rooms of type 'garage'"),
        ("synth --type Bedroom --out {views}", "already holds a view set"),
        ("train {tmp} --out {tmp}", "no view set file"),
        ("train {views} --out {tmp} --resume", "no checkpoint file"),
        ("train {views} --out {tmp} --steps 2 --minutes 1", "not both"),
        ("train {views} --out {tmp} --preset huge", "no preset 'huge'"),
        ("train {views} --out {tmp} --set batch", "name=value"),
        ("train {views} --out {tmp} --set views=2", "The paper preset has"),
        ("train {views} --out {tmp} --settings {tmp}/none.toml", "none.toml"),
        ("train {views} --out {tmp} --minutes inf", "finite"),
        ("synth --type bedroom --grid 48 --out {tmp}", "no grid '48'"),
        ("compare {views} --out {tmp}", "Give the budget"),
        ("train {views} --out {tmp} --steps 0", "--steps"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(words, cause, view_folder, tmp_path, capsys):
    assert main([word.format(tmp=tmp_path, views=view_folder) for word in words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_batch_is_the_same_if_it_is_first_used_under_autocast(view_set):
    plain, other = (
        Sampler(view_set, torch.device("cpu")).draw(4, torch.Generator().manual_seed(0)) for _ in range(2)
    )
    for name in ("features", "evidence", "thick_evidence"):
        with torch.autocast("cpu", torch.bfloat16):
            lazily = getattr(other, name)
        assert lazily.dtype == torch.float32 and torch.equal(lazily, getattr(plain, name)), name
