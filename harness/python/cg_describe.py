"""Puts a value into a line for a reader, and into parts for comparing it with another."""

from __future__ import annotations

import datetime
import hashlib
import itertools
import numbers
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

HEAD = 8
MOST_ITEMS = 100
MOST_PARTS = 300
DEEPEST = 5
# Past its first parts a value is compared by a checksum of this many, and past those it is never called the same.
MOST_SUMMED = 10_000
UNCOMPARED = ("", "more than is compared")


class Yielded(list[Any]):
    """What an iterator gave. Which type of iterator it was is no difference."""

    more = False


def settled(value: Any, depth: int = 0) -> Any:
    """With its iterators run, since that is when a generator's code runs."""
    if depth < 3 and isinstance(value, Iterator):
        most = MOST_ITEMS >> (2 * depth)
        items = Yielded(settled(item, depth + 1) for item in itertools.islice(value, most + 1))
        items.more = len(items) > most
        del items[most:]
        return items
    if depth < 3 and type(value) in (list, tuple) and any(isinstance(item, Iterator) for item in value[:MOST_ITEMS]):
        return type(value)(settled(item, depth + 1) for item in value)
    return value


def is_a(value: Any, module: str, *classes: str) -> bool:
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in classes))


def kind_of(value: Any) -> str:
    if value is None:
        return "none"
    if is_a(value, "pandas", "DataFrame"):
        return "table"
    if is_a(value, "pandas", "Series") or is_a(value, "numpy", "ndarray"):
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
    return {name: field for name, field in sorted(getattr(value, "__dict__", {}).items()) if not name.startswith("_")}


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


def walk(value: Any, label: str, depth: int, whole: bool = False) -> Iterator[tuple[str, str]]:
    if depth > (10 * DEEPEST if whole else DEEPEST):
        yield from [UNCOMPARED] if whole else []
    elif is_a(value, "pandas", "DataFrame"):
        yield f"{label} columns", ", ".join(map(str, value.columns))
        share = len(value) if whole else max(HEAD, HEAD * MOST_PARTS // (2 * value.shape[1] + 2))
        for name, column in value.items():
            yield from runs_of(f"{label} {name}", column.iloc[:share], depth)
            yield f"{label} type of {name}", str(column.dtype)
            if len(column) > share:
                yield f"{label} distinct and last of {name}", describe([column.nunique(), column.iloc[-1]])
        yield from runs_of(f"{label} index", value.index[:share], depth)
    elif is_a(value, "polars", "DataFrame"):
        rows = value.head(HEAD * MOST_SUMMED if whole else MOST_ITEMS)
        yield from walk(rows.to_dict(as_series=False), label, depth + 1, whole)
    elif is_a(value, "pandas", "Series", "Index") or is_a(value, "numpy", "ndarray"):
        yield f"{label} type", str(value.dtype)
        yield from runs_of(label, getattr(value, "flat", value), depth)
        if is_a(value, "pandas", "Series"):
            yield from runs_of(f"{label} index", value.index, depth)
    elif type(value) in (list, tuple, Yielded):
        for index, item in enumerate(value):
            yield from walk(item, f"{label}[{index}]", depth + 1, whole)
        yield f"{label} type", "iterator" if type(value) is Yielded else type(value).__name__
    elif whole and isinstance(value, (set, frozenset)) and len(value) > HEAD:
        yield from ((label, text) for text in sorted(map(describe, value)))
    elif (type(value) is dict and value) or (whole and isinstance(value, Mapping) and len(value) > HEAD):
        for key in sorted(value, key=describe):
            yield from walk(value[key], f"{label}[{describe(key)}]", depth + 1, whole)
    else:
        text = describe(value, 1)
        for start in range(0, len(text), 200):
            yield f"{label} from character {start}" if start else label, text[start : start + 200]


def parts_of(value: Any, scrub: Callable[[str], str] = str) -> list[tuple[str, str]]:
    def first(most: int, whole: bool) -> list[tuple[str, str]]:
        return [(label.strip(), scrub(text)) for label, text in itertools.islice(walk(value, "", 0, whole), most)]

    parts, everything = first(MOST_PARTS, False), first(MOST_SUMMED + 1, True)
    if everything == parts:
        return parts
    checksum = ("checksum of all its values", hashlib.sha256(ascii(everything).encode()).hexdigest()[:8])
    return [*parts, checksum, *([UNCOMPARED] if len(everything) > MOST_SUMMED or UNCOMPARED in everything else [])]
