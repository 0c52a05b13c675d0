"""What a test can assert of a value called `result`."""

from __future__ import annotations

import ast
import math
from typing import Any

from cg_describe import Yielded, is_a

LONGEST = 400


def is_literal(value: Any) -> bool:
    try:
        return len(repr(value)) <= LONGEST and bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError, TypeError):
        return False


def check(actual: str, value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, (list, tuple)) else [value]
    numeric = all(type(item) in (int, float) for item in items)
    near = numeric and any(type(item) is float and float(f"{item:.12g}") != item for item in items)
    return [{"actual": actual, "expected": repr(value), "near": near}] if is_literal(value) else []


def checks_of(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, Yielded):
        if any(isinstance(item, Yielded) for item in value):
            return check("[list(item) for item in result]", value) if not value.more else []
        whole = [] if value.more else check("list(result)", list(value))
        return whole or check(f"[item for _, item in zip(range({min(len(value), 8)}), result)]", value[:8])
    if is_a(value, "pandas", "DataFrame", "Series"):
        rows = check("result.round(8).to_csv().splitlines()", value.round(8).to_csv().splitlines())
        outline = check("result.isna().to_numpy().sum()", int(value.isna().to_numpy().sum()))
        if value.ndim == 2:
            outline += check("list(result.columns)", list(value.columns))
        return check("result.shape", value.shape) + (rows or outline)
    if is_a(value, "polars", "DataFrame"):
        # The value may have been collected from a lazy one, and polars promises no order of rows.
        table = "result.lazy().collect()"
        floats = {"Float32", "Float64"} & set(map(str, value.dtypes))
        text = f"{table}.write_csv({'float_precision=8' if floats else ''})"
        is_flat = not any(kind.is_nested() for kind in value.dtypes)
        lines = sorted(value.write_csv(float_precision=8).splitlines()) if is_flat else None
        rows = check(f"sorted({text}.splitlines())", lines) if lines else []
        return check(f"{table}.shape", value.shape) + (rows or check(f"{table}.columns", value.columns))
    if is_a(value, "polars", "Series"):
        return check("result.to_list()", value.to_list()) or check("len(result)", len(value))
    if is_a(value, "numpy", "number", "bool_", "str_"):
        return checks_of(value.item()) if type(value.item()) is not bool else check("bool(result)", bool(value))
    if is_a(value, "numpy", "ndarray", "generic"):
        return check("result.tolist()", value.tolist()) or check("str(result.tolist())", str(value.tolist()))
    if type(value) is float and not math.isfinite(value):
        return check("str(result)", str(value))
    return check("result", value) or ([] if " at 0x" in repr(value) else check("repr(result)", repr(value)))
