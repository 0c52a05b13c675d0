"""Runs the code of a notebook or a Quarto document, and makes no page of it. Usage: cg_document.py PATH"""

from __future__ import annotations

import ast
import json
import os
import runpy
import sys
import traceback
import types
from typing import Any

import cg_probes
import cg_setting


class Shell:
    """What `get_ipython()` gives. A magic or a shell command is not run."""

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: None


def display(*values: Any) -> None:
    for value in values:
        library = type(value).__module__.split(".")[0]
        if library in ("altair", "plotly"):
            with open(cg_setting.figure_path("json"), "w", encoding="utf-8") as figure:
                figure.write(json.dumps(value.to_dict(), default=str))
        elif value is not None and library not in ("matplotlib", "seaborn") and " at 0x" not in repr(value):
            print(repr(value))


def run_piece(piece: dict[str, Any], path: str, names: dict[str, Any]) -> None:
    module = ast.parse("\n" * (piece["line"] - 1) + piece["code"], path)
    last = module.body[-1] if module.body else None
    is_shown = isinstance(last, ast.Expr) and not piece["code"].rstrip().endswith(";")
    exec(compile(ast.Module(module.body[: -1 if is_shown else None], []), path, "exec"), names)  # noqa: S102
    if is_shown and isinstance(last, ast.Expr):
        display(eval(compile(ast.Expression(last.value), path, "eval"), names))
        site = last.value.args[0] if isinstance(last.value, ast.Call) and last.value.args else None
        if isinstance(site, ast.Constant) and isinstance(site.value, int):
            cg_probes.mark(site.value)
    cg_setting.keep_figures()


def run_document(path: str, names: dict[str, Any]) -> None:
    inside = os.path.relpath(os.path.realpath(path), os.path.realpath(os.environ["CODEGLOSS_TREE"]))
    plan = os.path.join(os.environ["CODEGLOSS_DOCUMENTS"], f"{inside}.python")
    if not os.path.exists(plan):
        names.update(runpy.run_path(path, names, "__main__"))
        return
    with open(plan, encoding="utf-8") as text:
        pieces = json.load(text)["pieces"]
    for piece in pieces:
        try:
            if "child" in piece:
                run_document(os.path.join(os.path.dirname(path), piece["child"]), names)
            else:
                run_piece(piece, path, names)
        except Exception:
            if not piece.get("isTolerant"):
                raise
            traceback.print_exc()


def main() -> None:
    path = os.path.abspath(sys.argv.pop())
    os.chdir(os.path.dirname(path))
    sys.path[0] = os.getcwd()
    # Pickle finds a notebook's classes through `__main__`.
    session = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(session).update(display=display, get_ipython=Shell)
    run_document(path, vars(session))


if __name__ == "__main__":
    main()
