"""What a GPU does differently, imitated on the CPU."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from engine.designer import Designer, Request
from engine.errors import InputError
from engine.networks.devices import working_device
from engine.placement.model_order import tie_break, tie_key_of
from engine.room import Room
from engine.scene import Recipe
from engine.scene_file import scene_from_text, scene_to_text
from engine.search.mixing import mix

ROOM = Room.rectangle("bedroom", 4.2, 3.6)
HASHES = np.random.default_rng(0).integers(0, 2**32, 200, np.uint64)


def as_tf32(tensor):
    bits = tensor.detach().contiguous().view(torch.int32)
    return tensor + (((bits + 0x1000) & ~0x1FFF).view(torch.float32) - tensor.detach())


def imitate_cudnn(monkeypatch):
    """Convolutions add their channels up backwards, and round to TF32 unless torch is told otherwise."""

    def imitated(convolve, channel_axis):
        def convolution(cells, weight, *rest):
            if torch.backends.cudnn.conv.fp32_precision == "tf32":
                cells, weight = as_tf32(cells), as_tf32(weight)
            return convolve(cells.flip(1), weight.flip(channel_axis), *rest)

        return convolution

    monkeypatch.setattr(functional, "conv2d", imitated(functional.conv2d, 1))
    monkeypatch.setattr(functional, "conv_transpose2d", imitated(functional.conv_transpose2d, 0))


def test_a_seed_gives_the_same_room_on_a_gpu_and_under_the_caller_s_autocast(monkeypatch):
    designer = Designer(device="cpu")
    plain = [designer.design(Request(ROOM, seed)) for seed in range(3)]
    imitate_cudnn(monkeypatch)
    for seed, design in enumerate(plain):
        with torch.autocast("cpu", torch.bfloat16):
            other = designer.design(Request(ROOM, seed))
        assert other.scene == design.scene
        assert 0 < np.abs(other.volume.probabilities - design.volume.probabilities).max() < 1e-4
    assert torch.backends.cudnn.conv.fp32_precision == "tf32" and not torch.backends.cudnn.deterministic


def test_a_search_around_a_lock_ends_at_the_same_room_on_a_gpu(monkeypatch):
    designer = Designer(device="cpu")
    scene = designer.design(Request(ROOM, 100)).scene
    requests = [Request(scene.room, seed, keep=(replace(scene.pieces[0], locked=True),)) for seed in range(4)]
    plain = [designer.design(request).scene for request in requests]
    imitate_cudnn(monkeypatch)
    assert [designer.design(request).scene for request in requests] == plain


def recipe(seed, orientation=0):
    return Recipe("any", tuple(np.random.default_rng(seed).normal(size=40)), orientation)


def test_every_design_is_as_likely_to_win_a_tie():
    breaks = np.array([tie_break(HASHES[:4], tie_key_of(recipe(seed))) for seed in range(1000)])
    assert np.bincount(breaks.argmin(1)) == pytest.approx([250] * 4, abs=70)
    assert np.quantile(breaks, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.03)


@pytest.mark.parametrize("orientation", [0, 3], ids=["interpolated", "cross-faded"])
def test_the_tie_break_goes_gradually_from_pin_to_pin(orientation):
    pins, steps = (recipe(1), recipe(2, orientation)), []
    for share in np.linspace(0, 1, 101):
        weighted = zip(pins, (1 - share, share), strict=True)
        main, *others = mix([(pin.draws[0], weight) for pin, weight in weighted if weight])
        between = Recipe("any", main.latent, main.orientation, faded_in=tuple(others))
        steps.append(tie_break(HASHES, tie_key_of(between)))
    assert np.abs(np.diff(steps, axis=0)).max() < 0.05
    for step, pin in zip((steps[0], steps[-1]), pins, strict=True):
        assert step == pytest.approx(tie_break(HASHES, tie_key_of(pin)), abs=1e-3)


def test_a_saved_blend_is_furnished_again_with_the_same_models():
    designer = Designer(device="cpu")
    middle = designer.blend([designer.raw(ROOM, seed) for seed in (1, 2)], (0.7, 0.3))
    again = designer.refurnish(designer.reopen(scene_from_text(scene_to_text(middle.scene))), 1)
    assert [piece.model for piece in again.scene.pieces] == [piece.model for piece in middle.scene.pieces]


@pytest.fixture(
    params=[
        RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice"),
        RuntimeError("GET was unable to find an engine to execute this computation"),
        torch.cuda.DeferredCudaCallError("CUDA call failed lazily at initialization"),
    ],
    ids=["no kernels", "no cuDNN engine", "no start"],
)
def old_card(request, monkeypatch):
    """A card that torch lists and cannot compute on."""

    class Refusing(TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            words = [str(v) for v in (*args, *(kwargs or {}).values()) if isinstance(v, str | torch.device)]
            if "cuda" in words and func is not torch.device:
                raise request.param
            return func(*args, **(kwargs or {}))

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    return Refusing


def test_a_card_with_no_kernels_is_passed_over_or_named(old_card, caplog):
    with old_card():
        assert working_device("auto") == torch.device("cpu")
        assert "cannot use the GPU" in caplog.text and "More advice" not in caplog.text
        with pytest.raises(InputError, match="choose cpu, or install"):
            working_device("cuda")


def test_the_designer_goes_on_without_a_card_that_has_no_kernels(old_card):
    designer = Designer()
    with old_card():
        assert designer.raw(ROOM, 0).scene.pieces
    assert designer.device == "cpu" and "GPU failed" in designer.device_note
