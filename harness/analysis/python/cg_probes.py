"""What the probes in the analysis call. Each gives its value back untouched, and appends what it saw to a file, so that
a failure loses nothing. `src/results/run/records.ts` has the format."""

from __future__ import annotations

import atexit
import builtins
import json
import math
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from numbers import Real
from typing import Any

from cg_setting import FOLDER, drew_unseeded
from cg_statistics import Description, attempt, describe, flat, rows_in, scored, size_of

MOST_VALUES = 20
MOST_MARKS = 200
FEW = 10
# A table that is saved in one of these is also copied as text, which is what gets compared.
OPAQUE = (".pkl", ".pickle", ".xlsx", ".xls", ".feather", ".h5", ".dta")
MOST_COPIED_CELLS = 1_000_000
PLAIN = frozenset([int, float, str, bool, type(None), dict, set, bytes])

visits: Counter[tuple[int, str]] = Counter()
sums: dict[tuple[int, str], float] = {}
marked = [0, 0]


def emit(site: int, kind: str, **fields: Any) -> None:
    record = {"site": site, "kind": kind, **{name: value for name, value in fields.items() if value is not None}}
    with open(os.path.join(FOLDER, "records"), "a", encoding="utf-8") as records:
        records.write(json.dumps(record) + "\n")


def is_kept(site: int, kind: str, most: int, amount: Callable[[], float] | None = None) -> bool:
    """Past the first few visits to a place, only a sum is kept."""
    visits[site, kind] += 1
    if visits[site, kind] > most and amount:
        sums[site, kind] = sums.get((site, kind), 0) + (attempt(amount) or 0)
    return visits[site, kind] <= most


def pass_of(counter: object) -> str | None:
    """What the loop around a probe is at."""
    if isinstance(counter, tuple) and len(counter) == 1:
        return pass_of(counter[0])
    return str(counter)[:60] if isinstance(counter, (str, Real)) else None


def note_statistics(site: int, value: Any, description: Callable[[], Description | None], counter: object) -> None:
    def brief() -> float:
        parts = [getattr(value, name, None) for name in ("params", "coef_", "pvalue")]
        numbers = flat(next((part for part in parts if part is not None), value))
        return sum(filter(math.isfinite, numbers))

    if visits[site, "statistics"] >= MOST_VALUES:
        is_kept(site, "statistics", MOST_VALUES, brief)
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = attempt(description)
    if found and is_kept(site, "statistics", MOST_VALUES):
        emit(site, **{**found, "pass": pass_of(counter)})


def note_rows(site: int, value: Any, given: Any, counter: object) -> None:
    rows = rows_in(value)
    if rows is not None and is_kept(site, "rows", MOST_VALUES, lambda: rows):
        emit(site, "rows", out=rows, given=rows_in(given), **{"pass": pass_of(counter)})


def value_probe(site: int, value: Any, given: Any = None, was_fitted: bool = False, counter: object = None) -> Any:
    kind = type(value)
    if kind in PLAIN:
        return value
    for item in value[:MOST_VALUES] if kind in (list, tuple) else [value]:
        library = type(item).__module__.split(".")[0]
        if was_fitted or library in ("statsmodels", "scipy", "lifelines", "pandas", "sklearn"):
            note_statistics(site, item, lambda item=item: describe(item, given, was_fitted), counter)  # type: ignore[misc]
    note_rows(site, value, given, counter)
    return value


def fit_probe(site: int, value: Any, given: Any = None, counter: object = None) -> Any:
    return value_probe(site, value, given, was_fitted=True, counter=counter)


def metric_probe(site: int, value: Any, given: Any = None, counter: object = None) -> Any:
    note_statistics(site, value, lambda: scored(value, given), counter)
    return value


def subset_probe(site: int, value: Any, given: Any = None, counter: object = None) -> Any:
    if value is None:
        # It worked in place.
        return note_rows(site, given, None, counter)
    # What has no length is one cell. A part of what was small already gives away no more than that did.
    is_few = (size_of(value) or 0) < FEW <= (size_of(given) or FEW) and "Lazy" not in type(value).__name__
    if is_few and is_kept(site, "few", 1):
        emit(site, "few")
    note_rows(site, value, given, counter)
    return value


def mark(site: int, value: Any = None, given: Any = None) -> Any:
    """Says how much has been printed, which ties each line to the code that printed it."""
    if is_kept(site, "mark", MOST_MARKS):
        for stream in (sys.__stdout__, sys.__stderr__):
            attempt(stream.flush) if stream else None
        sizes = [os.path.getsize(os.path.join(FOLDER, name)) for name in ("stdout", "stderr")]
        if sizes != marked:
            emit(site, "mark", out=sizes[0], err=sizes[1])
        marked[:] = sizes
    return value


def path_probe(site: int, value: Any, given: Any = None) -> Any:
    if isinstance(value, (str, os.PathLike)) and is_kept(site, "path", MOST_MARKS):
        path = os.path.abspath(value)
        # Git keeps no empty folder, and the authors have this one.
        if path.startswith(os.environ["CODEGLOSS_TREE"]):
            attempt(lambda: os.makedirs(os.path.dirname(path), exist_ok=True))
        copy = None
        if hasattr(given, "to_csv") and path.lower().endswith(OPAQUE) and given.size <= MOST_COPIED_CELLS:
            copy = f"{site}-{visits[site, 'path']}.csv"
            attempt(lambda: given.to_csv(os.path.join(FOLDER, "tables", copy)))
        emit(site, "path", path=path, copy=copy)
    return value


def finish() -> None:
    for (site, kind), total in sums.items():
        emit(site, "rest", visits=visits[site, kind], sum=total)
    if any(drew() for drew in drew_unseeded):
        emit(0, "unseeded")


def install() -> None:
    probes: dict[str, Callable[..., Any]] = {
        "value": value_probe,
        "fit": fit_probe,
        "metric": metric_probe,
        "subset": subset_probe,
        "prints": mark,
        "statement": mark,
        "path": path_probe,
    }
    vars(builtins).update({f"__cg_{name}__": probe for name, probe in probes.items()})
    atexit.register(finish)
