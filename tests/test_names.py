import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_public_classes_share_a_name():
    sources = (path for folder in ("app", "engine", "trainer") for path in (ROOT / folder).rglob("*.py"))
    statements = (node for path in sources for node in ast.parse(path.read_bytes()).body)
    names = Counter(
        node.name for node in statements if isinstance(node, ast.ClassDef) and node.name[0] != "_"
    )
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []
