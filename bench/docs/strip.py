"""python strip.py FILE takes every function's docstring out. With `--dump`, it prints the code instead.

The dump is `ast`'s, without docstrings, and with the comments. With `--uncovered`, it prints each parameter that a
function's docstring leaves out, as docstring_parser reads it.
"""

import ast
import sys
import tokenize
from pathlib import Path

import docstring_parser


def main(path: Path, mode: str) -> None:
    tree = ast.parse(path.read_bytes())
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    documented = sorted((one for one in functions if ast.get_docstring(one)), key=lambda one: -one.lineno)
    lines = path.read_text().split("\n")
    for function in documented:
        described = {one.arg_name.lstrip("*") for one in docstring_parser.parse(ast.get_docstring(function)).params}
        given = {one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)} - {"self", "cls"}
        if mode == "--uncovered" and given - described:
            print(path.name, function.name, given - described)
        docstring = function.body.pop(0)
        lines[docstring.lineno - 1 : docstring.end_lineno] = (
            [] if function.body else [" " * docstring.col_offset + "pass"]
        )
    if mode == "--dump":
        with path.open("rb") as file:
            comments = [token.string for token in tokenize.tokenize(file.readline) if token.type == tokenize.COMMENT]
        print(ast.dump(tree), comments)
    elif not mode:
        path.write_text("\n".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "".join(sys.argv[2:]))
