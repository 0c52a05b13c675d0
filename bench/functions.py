"""For each file in a folder, prints its functions as Python's own parser sees them: file, name, hash, hash.

With --names after the folder, it prints only file and name, and the file alone once for each that parses.
"""

import ast
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        else:
            yield from functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def digest(function: Function) -> str:
    for node in ast.walk(function):
        if isinstance(node, Function | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return hashlib.sha256(ast.dump(function).encode()).hexdigest()


for path in Path(sys.argv[1]).iterdir():
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        continue
    if "--names" in sys.argv:
        print(path.name, *(f"{path.name}\t{name}" for name, _ in functions(tree)), sep="\n")
        continue
    for name, function in functions(tree):
        print(path.name, name, digest(function), digest(function), sep="\t")
