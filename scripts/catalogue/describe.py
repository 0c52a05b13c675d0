"""Writes what installed libraries export: python describe.py FOLDER SURFACES.

SURFACES is JSON, with the modules and classes to describe for each library. The format that is written is in
src/program/catalogue/generated.ts.
"""

from __future__ import annotations

import importlib
import inspect
import json
import sys
import warnings
from pathlib import Path
from typing import Any

Parameter = inspect.Parameter
DEEPLY_IMPORTED = {"statsmodels"}


def literal_of(value: Any) -> str:
    if type(value) is str:
        return f'"{value}"' if value.isascii() and len(value) < 40 else ""
    return repr(value) if value is None or type(value) in (bool, int, float) else ""


def formals_of(function: Any, takes_self: bool) -> list[str] | None:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None
    if takes_self and parameters and parameters[0].kind is not Parameter.VAR_POSITIONAL:
        parameters = parameters[1:]
    formals: list[str] = []
    for previous, parameter in zip([None, *parameters], parameters):
        before = previous.kind if previous else None
        if before is Parameter.POSITIONAL_ONLY and parameter.kind is not before:
            formals.append("/")
        if parameter.kind is Parameter.KEYWORD_ONLY and before not in (parameter.kind, Parameter.VAR_POSITIONAL):
            formals.append("*")
        stars = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        default = "" if parameter.default is Parameter.empty else f"={literal_of(parameter.default)}"
        formals.append(stars + parameter.name + default)
    return [*formals, "/"] if parameters and parameters[-1].kind is Parameter.POSITIONAL_ONLY else formals


def find(path: str) -> Any:
    try:
        return importlib.import_module(path)
    except ImportError:
        parent, _, name = path.rpartition(".")
        return getattr(find(parent), name)


def describe(library: str, modules: list[str], classes: dict[str, str]) -> dict[str, Any]:
    exports: dict[str, Any] = {}
    first_names: dict[int, tuple[str, Any]] = {}
    for module in modules:
        holder = find(".".join(filter(None, [library, module])))
        for name in getattr(holder, "__all__", None) or dir(holder):
            value = getattr(holder, name, None)
            key = ".".join(filter(None, [module, name]))
            if name.startswith("_") or inspect.ismodule(value):
                continue
            first, _ = first_names.setdefault(id(value), (key, value))
            if callable(value):
                exports[key] = formals_of(value, False) if first == key else f"{library}::{first}"
                # Scripts also import a function from the module that defines it.
                top, _, home = str(getattr(value, "__module__", "")).partition(".")
                if top == library and library in DEEPLY_IMPORTED and home and not home.startswith("_"):
                    exports.setdefault(f"{home}.{name}", f"{library}::{first}")
            else:
                exports[key] = None
    for kind, path in classes.items():
        holder = find(f"{library}.{path}")
        for name in dir(holder):
            if not name.startswith("_"):
                value = inspect.getattr_static(holder, name)
                is_method = inspect.isfunction(value) or inspect.ismethoddescriptor(value) and callable(value)
                exports[f"{kind}#{name}"] = formals_of(value, True) if is_method else None
    return dict(sorted(exports.items()))


def main(folder: str, surfaces: str) -> None:
    warnings.simplefilter("ignore")
    for library, surface in json.loads(surfaces).items():
        exports = describe(library, surface["modules"], surface["classes"])
        version = getattr(find(library), "__version__", ".".join(map(str, sys.version_info[:3])))
        lines = [f"{json.dumps(name)}:{json.dumps(value, separators=(',', ':'))}" for name, value in exports.items()]
        body = ",\n".join(lines)
        text = f'{{"version":1,"of":"{version}","attaches":[],"exports":{{\n{body}\n}}}}\n'
        Path(folder, f"{library}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
