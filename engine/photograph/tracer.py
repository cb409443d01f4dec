"""The program that runs Mitsuba: `python tracer.py VARIANT ...`, in a folder that holds `job.json`.

It uses the first variant that this machine has, and writes its name to `variant`, its progress to `progress`,
and the images to `images.npz`. It ends when its standard input closes.
"""

import json
import os
import sys
import threading
from math import ceil
from pathlib import Path
from typing import Any

import drjit
import mitsuba
import mitsuba_oidn
import numpy as np

LEAST_LLVM = 16  # 14 and 15 abort
PASSES = 8  # at least, if there are samples enough
PATHS_A_PASS = 2**22  # at most, unless the picture has more pixels
GUIDE_SAMPLES = 8
BOUNCES = 7
SUN_RADIUS = 0.014  # radians; thrice the real one, as through haze


def has_variant(variant: str) -> bool:
    """Whether its back end is here, and is not known to fail."""
    if variant.startswith("llvm"):
        return bool(drjit.has_backend(drjit.JitBackend.LLVM) and drjit.detail.llvm_version()[0] >= LEAST_LLVM)
    return not variant.startswith("cuda") or bool(drjit.has_backend(drjit.JitBackend.CUDA))


def _with_transforms(plugin: dict[str, Any]) -> dict[str, Any]:
    return (
        plugin | {"to_world": mitsuba.ScalarTransform4f(plugin["to_world"])}
        if "to_world" in plugin
        else plugin
    )


def _light(plugins: dict[str, Any], samples: int) -> np.ndarray:
    """[H, W, 3]. The sun moves a little from pass to pass, which softens its shadows."""
    # Unlike `path`, it lets shadow rays through glass.
    integrator = {"type": "volpath", "max_depth": BOUNCES, "rr_depth": 3}
    scene = mitsuba.load_dict({"type": "scene", "integrator": integrator, **plugins})
    film, parameters = plugins["sensor"]["film"], mitsuba.traverse(scene)
    each = max(1, min(samples // PASSES, PATHS_A_PASS // (film["width"] * film["height"])))
    passes, total = ceil(samples / each), np.zeros((film["height"], film["width"], 3), np.float32)
    for number in range(passes):
        if "sun" in plugins:
            radius, turn = SUN_RADIUS * ((number + 0.5) / passes) ** 0.5, number * 2.39996
            aim = mitsuba.ScalarTransform4f().look_at([0, 0, 0], plugins["sun"]["direction"], [0, 0, 1])
            offset = [radius * np.cos(turn), radius * np.sin(turn), 1]
            parameters["sun.to_world"] = aim.look_at([0, 0, 0], offset, [0, 1, 0])
            parameters.update()
        total += np.nan_to_num(np.array(mitsuba.render(scene, spp=each, seed=number))[..., :3], posinf=0)
        Path("progress").write_text(f"{(number + 1) / passes:.3f}")
    return total / passes


def _guides(plugins: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Albedo and normals [H, W, 3] of what is seen behind any glass. Both are 0 outdoors."""
    solid = {name: plugin for name, plugin in plugins.items() if not name.startswith("clear")}
    integrator = {"type": "aov", "aovs": "albedo:albedo,normal:sh_normal"}
    scene = mitsuba.load_dict({"type": "scene", "integrator": integrator, **solid})
    image = np.nan_to_num(np.array(mitsuba.render(scene, spp=GUIDE_SAMPLES)))
    return image[..., -6:-3].clip(0, 1), image[..., -3:].copy()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(variants: list[str]) -> None:
    """Trace and denoise the job."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    variant = next(name for name in variants if name in mitsuba.variants() and has_variant(name))
    Path("variant").write_text(variant)
    mitsuba.set_variant(variant)
    job = json.loads(Path("job.json").read_text())
    plugins = {name: _with_transforms(plugin) for name, plugin in job["plugins"].items()}
    albedo, normals = _guides(plugins)
    light = mitsuba_oidn.denoise(_light(plugins, job["samples"]), albedo, normals, hdr=True)
    np.savez("images.npz", light=light, albedo=albedo, normals=normals)


if __name__ == "__main__":
    main(sys.argv[1:])
