"""Puts a value into a line for a reader, and into parts for comparing it with another."""

from __future__ import annotations

import datetime
import itertools
import numbers
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

HEAD = 8
MOST_ITEMS = 100
MOST_PARTS = 300
DEEPEST = 5
# How far an iterator is run, by how many others it lies in, and how far all of a value's together.
MOST_YIELDED = (2000, 200, 50)
MOST_YIELDED_IN_ALL = 10_000


class Yielded(list[Any]):
    """What an iterator gave. Which type of iterator it was is no difference."""

    more = False


def settled(value: Any) -> Any:
    """With its iterators run and its lazy tables collected, since that is when their code runs."""
    room = MOST_YIELDED_IN_ALL

    def run(item: Any, depth: int) -> Any:
        nonlocal room
        if is_a(item, "polars", "LazyFrame"):
            return item.collect()
        if depth == len(MOST_YIELDED):
            return item
        if isinstance(item, Iterator):
            items = Yielded()
            for inner in item:
                items.more = len(items) >= (MOST_YIELDED[depth] if room > 0 else HEAD)
                if items.more:
                    break
                room -= 1
                items.append(run(inner, depth + 1))
            return items
        if type(item) in (list, tuple) and any(map(is_lazy, item[:MOST_ITEMS])):
            return type(item)(run(inner, depth + 1) for inner in item)
        if type(item) is dict and any(map(is_lazy, itertools.islice(item.values(), MOST_ITEMS))):
            return {key: run(inner, depth + 1) for key, inner in item.items()}
        return item

    return run(value, 0)


def is_lazy(value: Any) -> bool:
    return isinstance(value, Iterator) or is_a(value, "polars", "LazyFrame")


def is_a(value: Any, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name, ()) for name in classes))


def kind_of(value: Any) -> str:
    if value is None:
        return "none"
    if is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "DataFrame", "LazyFrame"):
        return "table"
    if is_a(value, "pandas", "Series") or is_a(value, "polars", "Series") or is_a(value, "numpy", "ndarray"):
        return "array"
    kinds: list[tuple[Any, str]] = [
        (bool, "flag"),
        (numbers.Number, "number"),
        ((str, bytes), "string"),
        (datetime.datetime, "time"),
        (datetime.date, "date"),
        (datetime.timedelta, "duration"),
        (Mapping, "mapping"),
        ((list, tuple, range), "sequence"),
        ((Iterator, set, frozenset), "iterator"),
    ]
    return next(
        (kind for types, kind in kinds if isinstance(value, types)), "function" if callable(value) else "object"
    )


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


def listed(items: Any, length: int, depth: int) -> str:
    head = ", ".join(describe(item, depth + 1) for item in itertools.islice(items, HEAD))
    return head if length <= HEAD else f"{head}, … ({length} in all)"


def fields_of(value: Any) -> dict[str, Any]:
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()) if name[0] != "_"]
    fields = {**{name: getattr(value, name, None) for name in slots}, **getattr(value, "__dict__", {})}
    return {name: fields[name] for name in sorted(fields) if not name.startswith("_")}


def describe(value: Any, depth: int = 0) -> str:
    if depth > DEEPEST:
        return "…"
    if is_a(value, "numpy", "number", "bool_", "str_") and not is_a(value, "numpy", "timedelta64"):
        value = value.item()
    if type(value) is float:
        # Summing in another order moves the last digits.
        return repr(float(f"{value:.12g}"))
    if type(value) is int and value.bit_length() > 4000:
        return f"an integer of {value.bit_length()} bits, ending in {value % 10**12}"
    if isinstance(value, Yielded):
        items = listed(value, min(len(value), HEAD), depth) + ", …" if value.more else listed(value, len(value), depth)
        return f"[{items}]" if depth else f"yields {items or 'nothing'}"
    if type(value) in (list, tuple):
        items = listed(value, len(value), depth)
        return f"[{items}]" if type(value) is list else f"({items}{',' if len(value) == 1 else ''})"
    if type(value) in (set, frozenset) and value:
        return f"{{{listed(sorted(value, key=repr), len(value), depth)}}}"
    if type(value) is dict:
        pairs = [f"{describe(k, depth + 1)}: {describe(v, depth + 1)}" for k, v in list(value.items())[:HEAD]]
        return f"{{{', '.join(pairs)}{f', … ({len(value)} in all)' if len(value) > HEAD else ''}}}"
    return describe_data(value, depth) or describe_object(value, depth)


def describe_data(value: Any, depth: int) -> str | None:
    if is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "DataFrame"):
        rows, width = value.shape
        missing = value.isna().sum().sum() if hasattr(value, "isna") else sum(map(sum, value.null_count().rows()))
        names = ", ".join(str(name) for name in value.columns[:HEAD]) + (", …" if width > HEAD else "")
        return f"{count(rows, 'row')} × {width}{f' ({names})' if width else ''}{f', {missing} NA' if missing else ''}"
    if is_a(value, "polars", "LazyFrame"):
        return "a LazyFrame"
    if is_a(value, "pandas", "Series") and value.index.dtype.kind not in "iu":
        pairs = [f"{label}: {describe(item, depth + 1)}" for label, item in value.iloc[:HEAD].items()]
        return f"Series [{', '.join(pairs)}{f', … ({len(value)} in all)' if len(value) > HEAD else ''}]"
    if is_a(value, "pandas", "Series", "Index") or is_a(value, "polars", "Series"):
        return f"{type(value).__name__} [{listed(value, len(value), depth)}]"
    if is_a(value, "numpy", "ndarray"):
        shape = " × ".join(map(str, value.shape)) + " " if value.ndim > 1 else ""
        return f"{shape}array [{listed(value.flat, value.size, depth)}]"
    return None


def describe_object(value: Any, depth: int) -> str:
    if not isinstance(value, type) and type(value).__name__ in ("function", "method", "partial"):
        return "a function"
    text = repr(value)
    if " at 0x" not in text:
        return text
    if isinstance(value, Iterator):
        return "an iterator"
    fields = [f"{name}={describe(field, depth + 2)}" for name, field in list(fields_of(value).items())[:HEAD]]
    return f"{type(value).__name__}({', '.join(fields)})" if fields else f"a {type(value).__name__} object"


def runs_of(label: str, items: Any, depth: int) -> Iterator[tuple[str, str]]:
    values = iter(items)
    for start in itertools.count(0, HEAD):
        run = list(itertools.islice(values, HEAD))
        if not run:
            return
        yield f"{label}[{start}:]" if start else label, listed(run, len(run), depth)


def walk(value: Any, label: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > DEEPEST:
        return
    if is_a(value, "pandas", "DataFrame"):
        yield f"{label} columns", ", ".join(map(str, value.columns))
        share = share_of(value)
        for name, column in value.items():
            yield from runs_of(f"{label} {name}", column.iloc[:share], depth)
            yield f"{label} type of {name}", str(column.dtype)
            if is_a(column.dtype, "pandas", "CategoricalDtype"):
                yield from runs_of(f"{label} categories of {name}", column.cat.categories[:share], depth)
        yield from runs_of(f"{label} index", value.index[:share], depth)
    elif is_a(value, "polars", "DataFrame"):
        yield f"{label} columns", ", ".join(value.columns)
        for column in value.head(share_of(value)).get_columns():
            yield from runs_of(f"{label} {column.name}", column.to_list(), depth)
            yield f"{label} type of {column.name}", str(column.dtype)
    elif is_a(value, "pandas", "Series", "Index") or is_a(value, "polars", "Series") or is_a(value, "numpy", "ndarray"):
        yield f"{label} type", str(value.dtype)
        yield from runs_of(label, value.flat if is_a(value, "numpy", "ndarray") else value, depth)
        if is_a(value, "pandas", "Series"):
            yield from runs_of(f"{label} index", value.index, depth)
    elif type(value) in (list, tuple, Yielded):
        for index, item in enumerate(value):
            yield from walk(item, f"{label}[{index}]", depth + 1)
        yield f"{label} type", "iterator" if type(value) is Yielded else type(value).__name__
    elif type(value) is dict and value:
        for key in sorted(value, key=describe):
            yield from walk(value[key], f"{label}[{describe(key)}]", depth + 1)
    else:
        text = describe(value, 1)
        for start in range(0, len(text), 200):
            yield f"{label} from character {start}" if start else label, text[start : start + 200]


def share_of(table: Any) -> int:
    """The rows of each column that there is room for among the parts."""
    return max(HEAD, HEAD * MOST_PARTS // (2 * int(table.shape[1]) + 2))


def parts_of(value: Any, scrub: Callable[[str], str] = str) -> list[tuple[str, str]]:
    return [(label.strip(), scrub(text)) for label, text in itertools.islice(walk(value, "", 0), MOST_PARTS)]
