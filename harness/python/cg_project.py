"""Makes the copied tree the only place that the project's modules come from, and gives examples a folder to work in."""

from __future__ import annotations

import ast
import builtins
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import cg_clock

job: dict[str, Any] = {}
warmed: set[str] = set()


class TreeFinder:
    """Comes before the finder of an editable install."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, job["roots"]) if name in job["modules"] else None
        return spec if spec and (spec.loader or name in job["namespaces"]) else None


class VersionFinder:
    """Supplies what a build would have: the module that holds the version, and the installed metadata."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, _, last = name.partition(".")
        wanted = top in job["modules"] and re.fullmatch(r"_*version_*", last)
        return ModuleSpec(name, self) if wanted else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(version="0", __version__="0", version_tuple=(0,), __version_tuple__=(0,))

    def find_distributions(self, context: Any = None) -> list[Any]:
        from importlib.metadata import Distribution

        name = getattr(context, "name", None) or ""
        if not any(module.lower() in name.lower().replace("-", "_") for module in job["modules"]):
            return []
        members = {
            "read_text": lambda _, file: f"Name: {name}\nVersion: 0\n" if file == "METADATA" else None,
            "locate_file": lambda _, path: path,
        }
        return [type("Unbuilt", (Distribution,), members)()]


def enter(given: dict[str, Any]) -> None:
    job.update(given, roots=[os.path.normpath(os.path.join(given["tree"], root)) for root in given["roots"]])
    for name in [name for name in sys.modules if name.partition(".")[0] in job["modules"]]:
        del sys.modules[name]
    sys.path[:0] = job["roots"]
    sys.meta_path[:] = [TreeFinder(), *sys.meta_path, VersionFinder()]
    sys.argv[:] = ["example"]
    if job["frozenAt"] is not None:
        cg_clock.freeze(job["frozenAt"])
    job["work"] = os.path.join(job["scratch"], "work")
    os.mkdir(job["work"])
    job["entries"] = set(os.listdir(job["tree"]))
    for entry in job["entries"]:
        os.symlink(os.path.join(job["tree"], entry), os.path.join(job["work"], entry))
    tidy()


def unhook() -> None:
    vars(builtins).update(_cg_mark=lambda place: None, _cg_probe=lambda probe, value: value, _cg_broken=-1)


def figures() -> list[int]:
    return list(sys.modules["matplotlib.pyplot"].get_fignums()) if "matplotlib.pyplot" in sys.modules else []


def tidy() -> list[str]:
    """Undoes what an example did to its surroundings, and names the files that it wrote where it stood."""
    unhook()
    vars(builtins)["_cg_stand_in"] = None
    if figures():
        sys.modules["matplotlib.pyplot"].close("all")
    os.chdir(job["work"])
    wrote = sorted(set(os.listdir(job["work"])) - job["entries"])
    elsewhere = [os.path.join(job["scratch"], name) for name in os.listdir(job["scratch"]) if name != "work"]
    for path in [os.path.join(job["work"], name) for name in wrote] + elsewhere:
        if os.path.isdir(path) and not os.path.islink(path):
            import shutil

            shutil.rmtree(path, ignore_errors=True)
        else:
            os.unlink(path)
    return wrote


def bring_in(scripts: list[str], imports: list[str], names: dict[str, Any]) -> list[BaseException]:
    """Goes on past a statement that fails, since the example may not need it."""
    statements: list[Any] = []
    for script in scripts:
        names["__file__"] = path = os.path.join(job["tree"], script)
        with open(path, "rb") as file:
            body = ast.parse(file.read(), path).body
        future = [node for node in body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        statements += [compile(ast.Module([*future, node], []), path, "exec", dont_inherit=True) for node in body]
    failures: list[BaseException] = []
    for statement in statements + imports:
        try:
            exec(statement, names)  # noqa: S102
        except (Exception, SystemExit) as error:  # noqa: BLE001
            failures.append(error)
    return failures


def warm(scripts: list[str], imports: list[str]) -> None:
    """Imports ahead of an example's time limit, and once for all forks."""
    new_scripts, new_imports = ([item for item in items if item not in warmed] for items in (scripts, imports))
    warmed.update(scripts, imports)
    try:
        bring_in(new_scripts, new_imports, {"__name__": "example"})
    except SyntaxError:
        pass  # The example meets it again, and reports it.


def foreign_module() -> str | None:
    """One of the project's modules that was loaded from somewhere else."""
    packages = tuple(f"{name}." for name in job["modules"])
    for name in [*job["modules"], *[name for name in sys.modules if name.startswith(packages)]]:
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and not os.path.normpath(file).startswith(job["tree"] + os.sep):
            return str(name)
    return None


def scrub(text: str) -> str:
    """Takes out what differs between two runs of the same code."""
    for folder in (job["tree"], job["work"]):
        text = text.replace(folder, ".")
    return re.sub(r" at 0x[0-9a-f]{6,}", "", text.replace(job["scratch"], "/tmp"))
