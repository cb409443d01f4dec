#!/usr/bin/env python3
"""Set Roomsmith up in .venv, system packages included, and then run it or its tests.

python3 start.py [ARGUMENTS]         roomsmith: the application, or one of its commands
python3 start.py test [ARGUMENTS]    pytest
python3 start.py setup               only the set-up for development
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CPU_TORCH, CPU_TORCH_INDEX = "torch==2.13.0+cpu", "https://download.pytorch.org/whl/cpu"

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
TEST_PACKAGES = ["xvfb", "xauth", "xdotool", "assimp-utils", "sweethome3d-furniture"]


def run(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(f"Set-up stopped: `{' '.join(map(str, command))}` exited with {code}.")


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def install_system_packages(testing: bool) -> None:
    if not shutil.which("apt-get"):
        return
    wanted = APP_PACKAGES + TEST_PACKAGES * testing
    wanted += ["nodejs", "npm"] * (testing and not shutil.which("npm"))
    wanted += ["python3-venv"] * (not succeeds(sys.executable, "-c", "import ensurepip"))
    listing = subprocess.check_output(
        ["dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n"], text=True
    )
    if missing := [name for name in wanted if f"{name} installed" not in listing.splitlines()]:
        print("Installing system packages:", *missing, flush=True)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-y", "-qq", "--no-install-recommends", *missing)


def install_python_packages(testing: bool) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [ENVIRONMENT / "installed-dev"] + [ENVIRONMENT / "installed-app"] * (not testing)
    if any(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print("Installing Roomsmith and its libraries in", ENVIRONMENT, flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    pip: list[str | Path] = [PROGRAMS / "python", "-m", "pip", "install", "--quiet"]
    # On Linux, PyPI's torch brings gigabytes of CUDA libraries. Elsewhere it has none.
    without_gpu = sys.platform == "linux" and not (shutil.which("nvidia-smi") and succeeds("nvidia-smi"))
    if without_gpu and not succeeds(*pip, CPU_TORCH):
        run(*pip, CPU_TORCH, "--index-url", CPU_TORCH_INDEX)
    run(*pip, "--editable", ".[dev]" if testing else ".")
    stamps[-1].write_text(wanted)


def install_gltf_validator() -> None:
    tools = ROOT / "tests" / "tools"
    if not (tools / "node_modules").is_dir():
        run(shutil.which("npm") or sys.exit("The tests need Node.js and npm."), "install", "--prefix", tools)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Roomsmith needs Python 3.11 or newer.")
    testing = arguments[:1] in (["test"], ["setup"])
    install_system_packages(testing)
    install_python_packages(testing)
    if not testing:
        return subprocess.call([PROGRAMS / "roomsmith", *arguments])
    install_gltf_validator()
    if arguments[0] == "setup":
        return 0
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1200x24"] if shutil.which("xvfb-run") else []
    return subprocess.call([*screen, PROGRAMS / "python", "-m", "pytest", *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
