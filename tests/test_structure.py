"""The source has no circle of imports, and no two classes with one name."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

SOURCE = Path(__file__).parents[1] / "fibnim"


def test_imports_form_no_circle():
    graph = grimp.build_graph("fibnim", cache_dir=None)
    imports = {m: graph.find_modules_directly_imported_by(m) - {m} for m in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_no_two_classes_share_a_name():
    nodes = (n for path in SOURCE.rglob("*.py") for n in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
