"""Has polars keep the order of rows, which it otherwise leaves to chance, so that a result repeats."""

from __future__ import annotations

import functools
import inspect
import sys
from typing import Any

ORDERS = {"group_by": True, "unique": True, "join": "left_right"}


def keep_order() -> None:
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
