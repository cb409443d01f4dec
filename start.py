#!/usr/bin/env python3
"""Set Roomsmith up in .venv, system packages included, and then run it or its tests.

python3 start.py [ARGUMENTS]         roomsmith: the application, or one of its commands
python3 start.py test [ARGUMENTS]    pytest
python3 start.py setup               only the set-up for development
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TORCH, TORCH_INDEX = "torch==2.13.0", "https://download.pytorch.org/whl"
# Its CUDA builds, best first: the compute capabilities that each has kernels for, and its least driver.
CUDA_BUILDS = {"cu130": (range(75, 130), 580), "cu126": (range(50, 100), 525)}
PLATFORMS = (
    "Linux with glibc 2.28 or newer on x86-64 or ARM64, Windows with an x86-64 Python, "
    "and macOS 14 or newer with an Apple silicon Python"
)

# Debian and Ubuntu names: what Qt and OpenGL need, then what the tests check against.
APP_PACKAGES = [
    *(
        "libgl1",
        "libegl1",
        "libgl1-mesa-dri",
        "libglx-mesa0",
        "libdbus-1-3",
        "libfontconfig1",
        "libxcb-cursor0",
    ),
    *("libxcb-icccm4", "libxcb-keysyms1", "libxcb-shape0", "libxcb-xinerama0", "libxcb-image0"),
    *("libxcb-render-util0", "libxkbcommon-x11-0", "libglib2.0-bin", "fonts-inter"),
]
IN_PARALLEL = ["--numprocesses=2", "--dist=loadgroup"]
TEST_PACKAGES = ["xvfb", "xauth", "xdotool", "assimp-utils", "sweethome3d-furniture"]


def run(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(f"Set-up stopped: `{' '.join(map(str, command))}` exited with {code}.")


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def has_venv() -> bool:
    """Debian's Python comes without it."""
    return importlib.util.find_spec("ensurepip") is not None


def install_system_packages(testing: bool) -> None:
    if not shutil.which("apt-get"):
        return
    wanted = APP_PACKAGES + TEST_PACKAGES * testing
    wanted += ["nodejs", "npm"] * (testing and not shutil.which("npm"))
    wanted += ["python3-venv"] * (not has_venv())
    listing = subprocess.check_output(
        ["dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n"], text=True
    )
    if missing := [name for name in wanted if f"{name} installed" not in listing.splitlines()]:
        print("Installing system packages:", *missing, flush=True)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-y", "-qq", "--no-install-recommends", *missing)


def numbers_in(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))


def has_torch_wheels() -> bool:
    if platform.system() == "Windows":
        return sysconfig.get_platform() == "win-amd64"
    if platform.system() == "Darwin":
        return platform.machine() == "arm64" and numbers_in(platform.mac_ver()[0]) >= [14]
    library, version = platform.libc_ver()
    return (
        platform.machine() in ("x86_64", "aarch64") and library == "glibc" and numbers_in(version) >= [2, 28]
    )


def torch_build() -> str:
    """The CUDA build that runs on most of the NVIDIA cards, or else "cpu"."""
    if not shutil.which("nvidia-smi"):
        return "cpu"
    query = ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, errors="replace").stdout
    cards = re.findall(r"^(\d+)\.(\d), (\d+)", answer, re.MULTILINE)
    served = {
        build: sum(int(major + minor) in kernels and int(driver) >= least for major, minor, driver in cards)
        for build, (kernels, least) in CUDA_BUILDS.items()
    }
    if any(served.values()):
        return max(served, key=served.__getitem__)
    print(
        f"torch has no build for this NVIDIA card and driver (nvidia-smi says {answer.strip()[:100]!r}), so "
        f"Roomsmith will use the CPU. A newer driver may help; then delete {ENVIRONMENT} and start again."
    )
    return "cpu"


def install_torch(pip: list[str | Path], build: str) -> None:
    """PyPI's own is for CUDA 13 on Linux, where it takes gigabytes, and for the CPU elsewhere."""
    if build == ("cu130" if platform.system() == "Linux" else "cpu"):
        return  # it comes with the other libraries
    wanted, index = f"{TORCH}+{build}", f"{TORCH_INDEX}/{build}"
    if succeeds(*pip, wanted):  # it is installed already, or on the user's own index
        return
    if build == "cpu":
        run(*pip, wanted, "--index-url", index)
    elif subprocess.call([*pip, wanted, "--index-url", index]):
        print(
            f"{wanted} could not be installed, so Roomsmith will use the CPU. To retry, delete {ENVIRONMENT}."
        )
        install_torch(pip, "cpu")


def install_python_packages(testing: bool) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [ENVIRONMENT / "installed-dev"] + [ENVIRONMENT / "installed-app"] * (not testing)
    if any(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print("Installing Roomsmith and its libraries in", ENVIRONMENT, flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    pip: list[str | Path] = [PROGRAMS / "python", "-m", "pip", "install", "--quiet"]
    pip += ["--no-compile"] * testing  # most modules are never imported, and compiling all takes a minute
    install_torch(pip, torch_build())
    run(*pip, "--editable", ".[dev]" if testing else ".")
    stamps[-1].write_text(wanted)


def install_gltf_validator() -> None:
    tools = ROOT / "tests" / "tools"
    if not (tools / "node_modules").is_dir():
        run(shutil.which("npm") or sys.exit("The tests need Node.js and npm."), "install", "--prefix", tools)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Roomsmith needs Python 3.11 or newer.")
    if not has_torch_wheels():
        sys.exit(f"Roomsmith needs torch 2.13 or newer, which is built only for {PLATFORMS}.")
    testing = arguments[:1] in (["test"], ["setup"])
    with ThreadPoolExecutor() as beside:
        system = beside.submit(install_system_packages, testing)
        if not has_venv():
            system.result()
        install_python_packages(testing)
        system.result()
    if not testing:
        return subprocess.call([PROGRAMS / "roomsmith", *arguments])
    install_gltf_validator()
    if arguments[0] == "setup":
        return 0
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1200x24"] if shutil.which("xvfb-run") else []
    return subprocess.call(
        [*screen, PROGRAMS / "python", "-m", "pytest", *IN_PARALLEL, *arguments[1:]], cwd=ROOT
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
