"""Makes one kind of drift in every documented function that can have it, and prints those functions as JSON.

python plant.py FOLDER KIND. It reads code with `ast` and docstrings with docstring_parser, which pydoclint installs,
so what is planted does not depend on how codegloss reads them.
"""

import ast
import json
import random
import re
import sys
from pathlib import Path

import docstring_parser

Function = ast.FunctionDef | ast.AsyncFunctionDef


def own_nodes(node: ast.AST) -> list[ast.AST]:
    inner = [child for child in ast.iter_child_nodes(node) if not isinstance(child, Function | ast.Lambda)]
    return [node, *(found for child in inner for found in own_nodes(child))]


def functions_in(node: ast.Module | ast.ClassDef, owner: str = "") -> list[tuple[str, Function]]:
    found: list[tuple[str, Function]] = []
    for child in node.body:
        if isinstance(child, ast.ClassDef):
            found += functions_in(child, f"{owner}{child.name}.")
        elif isinstance(child, Function):
            found.append((owner + child.name, child))
    return found


def defaults_of(arguments: ast.arguments) -> dict[str, ast.expr]:
    pairs = [*zip(reversed(arguments.posonlyargs + arguments.args), reversed(arguments.defaults), strict=False)]
    pairs += [(name, value) for name, value in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if value]
    return {name.arg: value for name, value in pairs}


def other_than(value: object) -> bool | float | str:
    if isinstance(value, bool):
        return not value
    return value + 7 if isinstance(value, int | float) else "planted"


def plant_in_signature(function: Function, entries: dict[str, str], kind: str, chance: random.Random) -> bool:
    arguments = function.args
    defaults = defaults_of(arguments)
    described = [one for one in arguments.args + arguments.kwonlyargs if one.arg in entries]
    if kind == "default":
        stated = [
            value
            for name, value in defaults.items()
            if isinstance(value, ast.Constant)
            and value.value not in (None, "")
            and re.search(
                rf"default\W*(\w+\W+){{0,2}}{re.escape(str(value.value))}(?!\w)|{re.escape(str(value.value))}\W+(\w+ )?default",
                entries.get(name, ""),
                re.IGNORECASE,
            )
        ]
        if stated:
            value = chance.choice(stated)
            value.value = other_than(value.value)
        return bool(stated)
    if not described:
        return False
    chosen = chance.choice(described)
    if kind == "added":
        arguments.kwonlyargs.append(ast.arg("planted"))
        arguments.kw_defaults.append(ast.Constant(None))
    elif kind == "dropped":
        arguments.defaults = [value for value in arguments.defaults if value is not defaults.get(chosen.arg)]
        kept = [pair for pair in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if pair[0] is not chosen]
        arguments.kwonlyargs, arguments.kw_defaults = [name for name, _ in kept], [value for _, value in kept]
        arguments.args = [one for one in arguments.args if one is not chosen]
    for node in ast.walk(function):
        if kind != "added" and isinstance(node, ast.Name) and node.id == chosen.arg:
            node.id = "planted"
    if kind == "renamed":
        chosen.arg = "planted"
    return True


def plant_in_body(function: Function, doc: docstring_parser.Docstring, kind: str) -> bool:
    nodes = own_nodes(function)
    if kind == "returns":
        returns = [node for node in nodes if isinstance(node, ast.Return) and node.value]
        if not doc.returns or not returns or any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
            return False
        for node in returns:
            node.value = None
        return True
    documented = {entry.type_name for entry in doc.raises}
    raised = [node.exc.func for node in nodes if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call)]
    names = [name for name in raised if isinstance(name, ast.Name) and name.id in documented]
    first = names[0].id if names else None
    for name in names:
        if name.id == first:
            name.id = "PermissionError"
    return bool(names)


def main(folder: Path, kind: str) -> None:
    chance = random.Random(kind)
    planted = []
    for path in sorted(folder.rglob("*.py")):
        if any(part.startswith("test") for part in path.relative_to(folder).parts):
            continue
        tree = ast.parse(path.read_bytes())
        lines = path.read_text().split("\n")
        for name, function in reversed(functions_in(tree)):
            text = ast.get_docstring(function)
            if not text or any("abstract" in ast.unparse(one) for one in function.decorator_list):
                continue
            doc = docstring_parser.parse(text)
            entries = {
                one.arg_name: f"{one.type_name}; {one.description}"
                + (f" (default {one.default})" if one.default else "")
                for one in doc.params
            }
            in_body = kind in ("returns", "raises")
            if plant_in_body(function, doc, kind) if in_body else plant_in_signature(function, entries, kind, chance):
                planted.append({"path": str(path.relative_to(folder)), "name": name})
                lines[function.lineno - 1 : function.end_lineno] = rewritten(function, lines)
        path.write_text("\n".join(lines))
    print(json.dumps(planted))


def rewritten(function: Function, lines: list[str]) -> list[str]:
    """The function's code from its tree, round its docstring as it was written."""
    docstring, *body = function.body
    margin = " " * function.col_offset
    function.decorator_list, function.body = [], [ast.Pass()]
    code = [" " * docstring.col_offset + line for one in body for line in ast.unparse(one).split("\n")]
    header = margin + ast.unparse(function).split("\n")[0]
    return [header, *lines[docstring.lineno - 1 : docstring.end_lineno], *code]


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
