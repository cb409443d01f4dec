import sys
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image

from engine.errors import InputError
from tests.trainer.importing import made_up_captures as made
from trainer.importing.classes import vocabulary
from trainer.importing.records import Options
from trainer.importing.sources import nyuv2, photos


def jpeg(size, *, focal=None, turned=False, shade=None):
    exif, data = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation] = 6 if turned else 1
    if focal:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = focal
    picture = Image.linear_gradient("L").resize(size) if shade is None else Image.new("L", size, shade)
    picture.save(data, "JPEG", exif=exif)
    return data.getvalue()


def answer_with(monkeypatch, depth, labels, names):
    """Stand in for the two models with a true depth image and true labels."""

    def estimator(picture, shape):
        images = Image.fromarray(depth.astype(np.float32)), Image.fromarray(labels.astype(np.int32))
        return tuple(np.array(image.resize(shape[::-1], Image.Resampling.NEAREST)) for image in images)

    estimator.names = names
    monkeypatch.setattr(photos, "load_estimator", lambda *_: estimator)


def test_photos_take_their_lens_and_turn_from_exif(tmp_path, monkeypatch, run_import):
    shot = made.shoot(2 * np.degrees(np.arctan(18 / 26)), (150, 100))
    answer_with(monkeypatch, shot.depth, shot.labels, vocabulary("nyu40"))
    files = {
        "good.JPG": jpeg((200, 300), focal=26, turned=True),
        "dark.jpg": jpeg((300, 200), shade=4),
        "icon.jpg": jpeg((48, 32)),
        "broken.png": "not a picture",
    }
    view_set, printed = run_import("photos", made.write(tmp_path / "photos", files))
    _, _, eye, *angles = view_set.training.cameras[0].tolist()
    assert eye * 0.2 == pytest.approx(1.47, abs=0.04) and angles == pytest.approx(shot.camera[3:], abs=1)
    assert "2 too small or too dark" in printed and "1 unreadable" in printed


def test_the_geometry_of_a_real_photo(tmp_path, monkeypatch, run_import, shared):
    ((_, job),) = nyuv2.open_source(shared / "samples/nyuv2/sunrgbd_layout", Options("bedroom")).jobs
    (read,) = next(job()).frames.values()
    answer_with(monkeypatch, (capture := read()).depth, capture.labels, capture.names)
    path = shared / "samples/nyuv2/sunrgbd_layout/NYU0969/image/NYU0969.jpg"
    view_set, _ = run_import("photos", path, "--fov", 56.8)
    assert view_set.training.cameras[0, 2] * 0.2 == pytest.approx(1.48, abs=0.06)
    assert (view_set.training.labels == view_set.subject.classes.index("bed") + 1).float().mean() > 0.3


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"roomsmith\[photos\]"):
        photos.load_estimator("a", "b", torch.device("cpu"))


@pytest.mark.parametrize(
    ("config", "metric"),
    [
        ({"model_type": "dpt"}, False),
        ({"model_type": "chmv2"}, False),  # the height of trees
        ({"model_type": "prompt_depth_anything", "depth_estimation_type": "metric"}, False),  # needs LiDAR
        ({"model_type": "depth_anything", "depth_estimation_type": "relative"}, False),
        ({"model_type": "depth_anything", "depth_estimation_type": "metric"}, True),
        ({"model_type": "depth_pro", "use_fov_model": False}, False),
        ({"model_type": "depth_pro", "use_fov_model": True}, True),
        ({"model_type": "zoedepth"}, True),
    ],
)
def test_only_models_that_give_metres_count_as_metric(config, metric):
    assert photos.gives_metres(SimpleNamespace(**config)) == metric


def estimated_depth(processor, kind, predict):
    """Of a picture whose left quarter is white, with `predict` in place of the network."""

    def model(pixel_values):
        return SimpleNamespace(
            predicted_depth=predict(pixel_values[:, 0] > 0),
            field_of_view=torch.tensor([90.0]),
            logits=pixel_values,
        )

    model.device, model.config = "cpu", SimpleNamespace(model_type=kind)
    picture = Image.new("RGB", (400, 300))
    picture.paste("white", (0, 0, 100, 300))
    return photos.Estimator((processor, model), (processor, model), ())(picture, (30, 40))[0]


@pytest.mark.parametrize(
    ("kind", "processor", "predict"),
    [
        ("depth_anything", "DPT", lambda white: 4.0 - 3 * white),
        ("glpn", "GLPN", lambda white: 4.0 - 3 * white),
        ("zoedepth", "ZoeDepth", lambda white: 4.0 - 3 * white),
        ("depth_pro", "DepthPro", lambda white: 0.5 / (4.0 - 3 * white)),  # focal length / width / depth
    ],
)
def test_depth_comes_out_in_metres_and_in_place(kind, processor, predict):
    hub = pytest.importorskip("transformers", reason="needs the optional extra: pip install '.[photos]'")
    if kind in photos.NEED_TORCHVISION:
        pytest.importorskip("torchvision")
    depth = estimated_depth(getattr(hub, f"{processor}ImageProcessor")(), kind, predict)
    assert depth == pytest.approx(np.tile(np.where(np.arange(40) < 10, 1, 4), (30, 1)), abs=0.01)


def test_tiny_random_models_load_and_their_guesses_are_rejected(tmp_path, refusal):
    hub = pytest.importorskip("transformers", reason="needs the optional extra: pip install '.[photos]'")
    torch.manual_seed(0)
    stages = {"out_indices": [1, 2, 3, 4]}
    dino = hub.Dinov2Config(
        hidden_size=8,
        num_hidden_layers=4,
        num_attention_heads=1,
        image_size=56,
        reshape_hidden_states=False,
        **stages,
    )
    widths = {"reassemble_hidden_size": 8, "neck_hidden_sizes": [4] * 4, "fusion_hidden_size": 4}
    for kind in ("metric", "relative"):
        config = hub.DepthAnythingConfig(
            backbone_config=dino, depth_estimation_type=kind, max_depth=6, **widths
        )
        hub.DepthAnythingForDepthEstimation(config).save_pretrained(tmp_path / kind)
    hub.DPTConfig().save_pretrained(tmp_path / "midas")
    convnext = hub.ConvNextConfig(hidden_sizes=[4] * 4, depths=[1] * 4, **stages)
    config = hub.UperNetConfig(
        backbone_config=convnext, hidden_size=4, use_auxiliary_head=False, num_labels=150
    )
    hub.UperNetForSemanticSegmentation(config).save_pretrained(tmp_path / "labels")
    processor = '{"image_processor_type": "%sImageProcessor", "size": {"height": 56, "width": 56}}'
    kinds = {"metric": "DPT", "relative": "DPT", "labels": "Segformer"}
    made.write(
        tmp_path, {f"{name}/preprocessor_config.json": processor % kind for name, kind in kinds.items()}
    )

    estimator = photos.load_estimator(str(tmp_path / "metric"), str(tmp_path / "labels"), torch.device("cpu"))
    depth, labels = estimator(Image.linear_gradient("L").convert("RGB"), (30, 40))
    assert depth.shape == labels.shape == (30, 40) and 0 < depth.min() <= depth.max() < 6
    assert estimator.names[7] == "bed"

    pictures = made.write(tmp_path / "photos", {"room.jpg": jpeg((300, 200))})
    words = "import", "photos", pictures, "--type", "bedroom", "--out", tmp_path / "views"
    for name, cause in (
        ("metric", "1 mostly unlabelled"),
        ("relative", "relative depth"),
        ("midas", "relative depth"),
        ("photos", "be loaded"),
    ):
        assert cause in refusal(
            *words, "--depth-model", tmp_path / name, "--label-model", tmp_path / "labels"
        )
