"""Runs one example, and reports all that it did."""

from __future__ import annotations

import ast
import builtins
import contextlib
import io
import warnings
from types import CoroutineType
from typing import Any

import cg_clock
import cg_polars
import cg_project
from cg_checks import checks_of
from cg_checksum import checksum_of
from cg_describe import describe, kind_of, parts_of, settled

MOST_PROBED = 3
MUTABLE = ("table", "array", "mapping", "sequence")


class Watcher(ast.NodeTransformer):
    """Passes each argument and receiver through `_cg_watch`, to see whether the call changes it."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.args = [item if isinstance(item, ast.Starred) else self.watched(item) for item in node.args]
        for keyword in node.keywords:
            keyword.value = self.watched(keyword.value)
        if isinstance(node.func, ast.Attribute):
            node.func.value = self.watched(node.func.value)
        return node

    def watched(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant):
            return node
        label = ast.Constant(node.id if isinstance(node, ast.Name) else "an argument")
        return ast.copy_location(ast.Call(ast.Name("_cg_watch", ast.Load()), [label, node], []), node)


def evaluate(source: str, names: dict[str, Any]) -> Any:
    *before, last = ast.parse(source).body
    exec(compile(ast.Module(before, []), "<example>", "exec", dont_inherit=True), names)  # noqa: S102
    assert isinstance(last, ast.Expr)
    watched = ast.fix_missing_locations(Watcher().visit(ast.Expression(last.value)))
    value = eval(compile(watched, "<example>", "eval", dont_inherit=True), names)
    if isinstance(value, CoroutineType):
        import asyncio

        value = asyncio.run(value)
    return settled(value)


def failure(error: BaseException, earlier: list[BaseException]) -> dict[str, Any]:
    if isinstance(error, MemoryError):
        return {"stopped": "memory"}
    absent = isinstance(error, (NameError, ImportError)) or str(error).startswith("module '")
    cause = earlier[0] if earlier and isinstance(error, (NameError, AttributeError)) else error
    kind = type(cause)
    text = cg_project.scrub(f"{kind.__name__}: {cause}".removesuffix(": "))
    return {
        "error": text,
        "errorClass": f"{kind.__module__}.{kind.__qualname__}",
        "absent": absent or cause is not error,
    }


def observe(request: dict[str, Any]) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "example"}
    failed: list[BaseException] = []
    try:
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            failed = cg_project.bring_in(request["load"], request["imports"], names)
            cg_clock.seed()
            cg_polars.keep_order()
            exec(compile(request["setup"], "<set-up>", "exec", dont_inherit=True), names)  # noqa: S102
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return {**failure(error, failed), "inSetup": True}

    reply = call(request, names, failed)
    inputs = [value_of(source, names) for source in request["inputs"]]
    reply["inputs"] = [kind_of(value) for value in inputs]
    if request["isolated"] and "parts" in reply and not reply["mutated"]:
        reply["echo"] = any(has_checksum(value, reply["checksum"]) for value in inputs)
    reply["foreign"] = cg_project.foreign_module()
    return reply


def call(request: dict[str, Any], names: dict[str, Any], failed: list[BaseException]) -> dict[str, Any]:
    marks: set[int] = set()
    probes: dict[int, list[str]] = {}
    watched: dict[int, tuple[str, Any, Any]] = {}

    def probe(index: int, value: Any) -> Any:
        seen = probes.setdefault(index, [])
        if (
            len(seen) < MOST_PROBED
            and not cg_polars.is_plan(value)
            and (text := cg_project.scrub(describe(value))) not in seen
        ):
            seen.append(text)
        return value

    def watch(label: str, value: Any) -> Any:
        if kind_of(value) in MUTABLE and id(value) not in watched:
            watched[id(value)] = (label, value, checksum_of(value, cg_project.scrub)[0])
        return value

    hooks = vars(builtins)
    hooks.update(_cg_mark=marks.add, _cg_probe=probe, _cg_watch=watch)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)
        try:
            value = evaluate(request["call"], names)
            warned = list(caught)
            checksum, is_whole = checksum_of(value, cg_project.scrub)
            reply = {
                "value": cg_project.scrub(describe(value)),
                "kind": kind_of(value),
                "parts": parts_of(value, cg_project.scrub),
                "checksum": checksum,
                "partial": not is_whole,
                "opaque": bool(cg_project.figures()),
                "checks": checks_of(value) if request["isolated"] else [],
            }
        except (Exception, SystemExit) as error:  # noqa: BLE001
            reply, warned = failure(error, failed), list(caught)
        cg_project.unhook()
        now = [(label, item, old, checksum_of(item, cg_project.scrub)[0]) for label, item, old in watched.values()]
        mutated = [(label, describe(item), new) for label, item, old, new in now if new != old]
    texts = [cg_project.scrub(f"{item.category.__name__}: {item.message}") for item in warned]
    return {
        **reply,
        "warnings": list(dict.fromkeys(texts)),
        "mutated": [(label, text) for label, text, _ in mutated],
        "mutatedChecksums": [new for _, _, new in mutated],
        "marks": sorted(marks),
        "probes": probes,
    }


def has_checksum(value: Any, checksum: str) -> bool:
    try:
        return checksum_of(value, cg_project.scrub)[0] == checksum
    except Exception:  # noqa: BLE001
        return False


def value_of(source: str, names: dict[str, Any]) -> Any:
    try:
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            return eval(f"({source})", names)
    except (Exception, SystemExit):  # noqa: BLE001
        return object()
