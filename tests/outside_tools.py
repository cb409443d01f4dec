"""Other people's readers of our exports. A missing tool fails the check that needs it."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

TOOLS = Path(__file__).parent / "tools"


def run(*command):
    assert shutil.which(command[0]), f"{command[0]} is not installed"
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def khronos_findings(*paths):
    """The errors and warnings in each GLB."""
    assert (TOOLS / "node_modules/gltf-validator").is_dir(), "run: npm install --prefix tests/tools"
    reports = json.loads(run("node", TOOLS / "validate.js", *paths))
    assert len(reports) == len(paths)
    return [[message for message in report if message["severity"] < 2] for report in reports]


def read_with_assimp(path):
    """Each named node as a list of (points [N, 3] in the file's axes, material properties)."""
    dump = path.with_name(f"{path.name}.assimp")
    run("assimp", "export", path, dump, "-fassjson")
    scene, found = json.loads(dump.read_bytes()), {}
    materials = [{row["key"]: row["value"] for row in each["properties"]} for each in scene["materials"]]

    def visit(node, matrix):
        matrix = matrix @ np.reshape(node["transformation"], (4, 4))
        for mesh in (scene["meshes"][index] for index in node.get("meshes", ())):
            points = np.reshape(mesh["vertices"], (-1, 3)) @ matrix[:3, :3].T + matrix[:3, 3]
            found.setdefault(node["name"], []).append((points, materials[mesh["materialindex"]]))
        for child in node.get("children", ()):
            visit(child, matrix)

    visit(scene["rootnode"], np.eye(4))
    return found
