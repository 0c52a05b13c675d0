"""What examples need to know of polars."""

from __future__ import annotations

import functools
import glob
import inspect
import re
import sys
from pathlib import Path
from typing import Any

ORDERS: dict[str, bool | str] = {"group_by": True, "unique": True, "join": "left_right"}


def keep_order() -> None:
    """It otherwise leaves the order of rows to chance, and no result would repeat."""
    polars = sys.modules.get("polars")
    for name in ("DataFrame", "LazyFrame", "Series", "Expr"):
        owner = getattr(polars, name, None)
        for method, order in ORDERS.items():
            original = getattr(owner, method, None)
            is_new = original and not hasattr(original, "keeps_order")
            if original and is_new and "maintain_order" in inspect.signature(original).parameters:
                setattr(owner, method, ordered(original, order))


def ordered(original: Any, order: bool | str) -> Any:
    @functools.wraps(original)
    def method(*given: Any, **options: Any) -> Any:
        if options.get("maintain_order") in (None, False, "none"):
            options["maintain_order"] = order
        return original(*given, **options)

    vars(method)["keeps_order"] = True
    return method


def is_plan(value: Any) -> bool:
    """An expression, a grouping or a lazy table, which has no values to show yet."""
    kind = type(value)
    return kind.__module__.startswith("polars.") and kind.__name__ not in ("DataFrame", "Series")


def has_threads() -> bool:
    """Once it has computed anything, a fork would wait for ever on the threads that it has lost."""
    if "polars" not in sys.modules:
        return False
    try:
        names = [Path(path).read_text() for path in glob.glob("/proc/self/task/*/comm")]
    except OSError:
        return True
    return not names or any(re.match(r"polars-\d|rayon|async-executor|tokio", name) for name in names)
