import json
import subprocess
import sys

import pytest
import torch

from engine.errors import InputError
from engine.model_file import load_model
from tests.trainer.tiny_runs import COMPACT, CPU, run
from trainer import losses
from trainer.batches import Sampler
from trainer.cli import main
from trainer.essentials import Essentials
from trainer.learner import Learner
from trainer.loop import MODEL
from trainer.synth.views import synthesise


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
    learner, random = Learner(view_set, COMPACT, CPU), torch.Generator().manual_seed(0)
    batch = Sampler(view_set, CPU.device, learner.dtype).draw(4, random)
    noise = torch.randn(4, 8, generator=random)
    errors = [learner.reconstruct(batch, noise, 50, 0.5)["reconstruction"] for _ in range(25)]
    assert errors[-1] < 0.6 * errors[0]
    before = [weight.clone() for weight in learner.generator.parameters()]
    gaps = [learner.contest(batch, noise, step, 0.5)["score gap"] for step in range(10)]
    assert gaps[-1] > 0
    assert not any(map(torch.equal, before, learner.generator.parameters()))


def test_the_quick_softmax_has_the_right_gradient():
    logits = torch.randn(4, 3, 2, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(losses.class_probabilities, logits)


def test_train_runs_without_the_desktop_libraries(view_folder, tmp_path):
    script = """
import sys
for name in "shapely h5py trimesh appdirs matplotlib PySide6 pyvista vtk".split():
    sys.modules[name] = None
from trainer.cli import main
sys.exit(main(sys.argv[1:]))
"""
    subprocess.run(
        [sys.executable, "-c", script, "train", view_folder, "--out", tmp_path, "--steps", "2"], check=True
    )
    assert load_model(tmp_path / MODEL).card.training["steps"] == 2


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


def test_a_missing_essential_class_is_drawn_back_where_views_show_it(view_set):
    essentials, inside = Essentials.of(view_set, CPU.device), torch.ones(1, 12, 12)

    def shortfall(layers):
        volume = torch.zeros(10, 16, 1, 12, 12)
        volume[1 + view_set.subject.classes.index("bed"), layers, :, 2:10, :10] = 1
        return essentials.shortfall(volume, inside)

    assert shortfall(slice(0, 3)) == 0
    assert shortfall(slice(12, 15)) == shortfall(slice(0, 0)) > 10
