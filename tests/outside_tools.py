"""Other people's readers of our exports. A missing tool fails the check that needs it."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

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
    """Each named node, with its doors, as a list of (points [N, 3] in the file's axes, material)."""
    dump = path.with_name(f"{path.name}.assxml")
    run("assimp", "dump", path, dump)  # its `export` aborts at any node that has a light
    scene, found = ElementTree.fromstring(dump.read_text("utf-8", "replace")).find("Scene"), {}
    meshes = scene.findall("MeshList/Mesh")
    materials = [
        {row.get("key"): row.text.strip().strip('"') for row in each.iter("MatProperty")}
        for each in scene.iter("Material")
    ]

    def numbers(element, tag, columns):
        return np.array(element.findtext(tag).split(), float).reshape(-1, columns)

    def visit(node, matrix, name):
        matrix = matrix @ numbers(node, "Matrix4", 4)
        for mesh in (meshes[int(index)] for index in node.findtext("MeshRefs", "").split()):
            points = numbers(mesh, "Positions", 3) @ matrix[:3, :3].T + matrix[:3, 3]
            found.setdefault(name, []).append((points, materials[int(mesh.get("material_index"))]))
        for child in node.findall("NodeList/Node"):
            is_link = name and child.get("name").startswith(f"{name}_")
            visit(child, matrix, name if is_link else child.get("name"))

    visit(scene.find("Node"), np.eye(4), None)
    return found
