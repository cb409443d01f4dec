"""Plain photographs: pretrained models supply the depth and the labels."""

from dataclasses import dataclass, field
from functools import partial
from math import atan, degrees, hypot
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
from PIL import ExifTags, Image, ImageOps
from torch.nn import functional

from engine.errors import InputError
from engine.networks.devices import working_device
from engine.projection import resampled
from trainer.importing.capture import WORKING_SIDE, Capture, Floats, Integers, Intrinsics
from trainer.importing.classes import ADE20K_CLASSES, vocabulary
from trainer.importing.file_tree import FileTree, folder_of
from trainer.importing.omissions import Reason, Skip
from trainer.importing.records import Options, Source, Visit, jobs_of

OPTIONS = ("fov", "depth_model", "label_model", "device")
DEPTH_MODEL = "depth-anything/Depth-Anything-V2-Metric-Indoor-Small-hf"
LABEL_MODEL = "openmmlab/upernet-convnext-tiny"
NEED_TORCHVISION = ("zoedepth", "depth_pro", "tipsv2_dpt")
PICTURE = r"[^/]+\.(?:jpe?g|png|webp)"
USUAL_FOV = 65.0  # degrees along the longer side
FILM_DIAGONAL = hypot(36, 24)  # millimetres
LEAST_SIDE, LARGEST_SIDE = 160, 1024  # pixels
LEAST_CONTRAST = 20  # grey levels between the darkest and brightest twentieths
SURE = 0.5  # a pixel whose likeliest class has less is unlabelled


@dataclass(frozen=True)
class Estimator:
    """A depth model and a segmentation model, each with its image processor."""

    depth: tuple[Any, Any]
    labels: tuple[Any, Any]
    names: tuple[str, ...]
    lock: Lock = field(default_factory=Lock)  # torch spreads one picture over the cores itself

    def __call__(self, picture: Image.Image, shape: tuple[int, int]) -> tuple[Floats, Integers]:
        """Depth in metres and places in `names` (-1 where unsure), each of `shape`."""

        def run(processor: Any, model: Any) -> Any:
            return model(**processor(images=picture, return_tensors="pt").to(model.device))

        (processor, model), sizes = self.depth, [(picture.height, picture.width)]
        # ZoeDepth pads the picture, and Depth Pro gives inverse depth until it is post-processed.
        unpad = {"source_sizes": sizes} if model.config.model_type == "zoedepth" else {}
        with self.lock, torch.inference_mode():
            (found,) = processor.post_process_depth_estimation(run(*self.depth), target_sizes=sizes, **unpad)
            depth = found["predicted_depth"].float().cpu().numpy()
            logits = functional.interpolate(run(*self.labels).logits.float(), shape, mode="bilinear")[0]
            chance, labels = logits.softmax(0).max(0)
            return resampled(depth, shape), labels.masked_fill(chance < SURE, -1).cpu().numpy()


def gives_metres(config: Any) -> bool:
    """Whether a depth model's configuration vouches for it. DPT's, which MiDaS shares, never does."""
    if config.model_type == "depth_anything":
        return config.depth_estimation_type == "metric"
    if config.model_type == "depth_pro":  # its scale comes from the field of view that it estimates
        return config.use_fov_model
    return config.model_type in ("zoedepth", "glpn", "tipsv2_dpt")


def load_estimator(depth_model: str, label_model: str, device: torch.device) -> Estimator:
    """Each by its name on the Hugging Face hub, or by its folder."""
    try:
        import transformers
    except ImportError as error:
        raise InputError(
            "Importing photos needs the optional extra: pip install 'roomsmith[photos]'."
        ) from error

    def load(loader: Any, name: str, **options: Any) -> Any:
        try:
            return loader.from_pretrained(name, trust_remote_code=False, **options)
        except (OSError, ValueError, ImportError) as error:
            raise InputError(f"The model {name} cannot be loaded: {str(error).strip()[:300]}") from error

    def with_processor(loader: Any, name: str) -> tuple[Any, Any]:
        model = load(loader, name, use_safetensors=True)
        return load(transformers.AutoImageProcessor, name), model.to(device).eval()

    if not gives_metres(config := load(transformers.AutoConfig, depth_model)):
        raise InputError(
            f"{depth_model} gives relative depth, or is not known to give metres: choose a metric "
            "Depth Anything, ZoeDepth, Depth Pro, GLPN or TIPSv2 model."
        )
    if config.model_type in NEED_TORCHVISION and not transformers.utils.is_torchvision_available():
        raise InputError(f"{depth_model} needs torchvision: install the release that goes with your torch.")
    depth = with_processor(transformers.AutoModelForDepthEstimation, depth_model)
    labels = with_processor(transformers.AutoModelForSemanticSegmentation, label_model)
    own = labels[1].config.id2label
    names = vocabulary("ade20k")[1:] if len(own) == ADE20K_CLASSES else tuple(own[n] for n in sorted(own))
    return Estimator(depth, labels, names)


def open_source(path: Path, options: Options) -> Source:
    archive = FileTree(path, f"{PICTURE}$")
    if not (found := list(archive.find(PICTURE))):
        raise InputError(f"There is no JPEG, PNG or WebP picture in {path}.")
    models = options.depth_model or DEPTH_MODEL, options.label_model or LABEL_MODEL
    estimator = load_estimator(*models, working_device(options.device or "auto"))

    def read(name: str) -> Capture:
        picture = archive.image(name)
        focal = picture.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
        picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
        picture = ImageOps.exif_transpose(picture).convert("RGB")
        if min(picture.size) < LEAST_SIDE:
            raise Skip(Reason.POOR_PICTURE, f"{picture.width}x{picture.height} pixels")
        if np.ptp(np.percentile(np.asarray(picture.convert("L").reduce(8)), (5, 95))) < LEAST_CONTRAST:
            raise Skip(Reason.POOR_PICTURE, "it is nearly one shade")
        width, height = (max(1, round(side * WORKING_SIDE / max(picture.size))) for side in picture.size)
        depth, labels = estimator(picture, (height, width))
        return Capture(depth, labels, estimator.names, photo_lens((height, width), options.fov, focal))

    # Pictures in one subfolder are of one room; loose ones are each of their own.
    visits = [Visit(folder_of(m) or m.string, {m.string: partial(read, m.string)}) for m in found]
    return Source(jobs_of(visits), archive.omissions)


def photo_lens(shape: tuple[int, int], fov: float | None, film_focal: float | None) -> Intrinsics:
    """From `fov` along the longer side, or else the 35 mm equivalent focal length, or else a usual lens."""
    if fov is None and film_focal:
        fov = 2 * degrees(atan(FILM_DIAGONAL / 2 / float(film_focal) * max(shape) / hypot(*shape)))
    focal = Intrinsics.of_fov(fov or USUAL_FOV, sorted(shape)).fx
    return Intrinsics(focal, focal, (shape[1] - 1) / 2, (shape[0] - 1) / 2)
