"""Runs one of the project's test files, and notes which marked function calls which."""

from __future__ import annotations

import builtins
import os
import sys
import time
from collections import Counter
from importlib.util import find_spec
from itertools import islice
from traceback import walk_stack
from types import CodeType
from typing import Any

import cg_project
from cg_runner import cases_in, passes, run_pytest

TEST = -1
# A function in a hot loop is looked at only so often, and its caller is sought only so far up.
MOST_LOOKS = 200
MOST_FRAMES = 10


def trace_tests(request: dict[str, Any]) -> dict[str, Any]:
    units: dict[CodeType, int] = {}
    looks: Counter[int] = Counter()
    calls: set[tuple[int, int]] = set()

    def mark(callee: int) -> None:
        looks[callee] += 1
        if looks[callee] <= MOST_LOOKS:
            frame = sys._getframe(1)
            units[frame.f_code] = callee
            above = (outer.f_code for outer, _ in islice(walk_stack(frame), 1, MOST_FRAMES))
            calls.add((next((units[code] for code in above if code in units), TEST), callee))

    vars(builtins)["_cg_mark"] = mark
    os.chdir(cg_project.job["tree"])
    try:
        # Stopping early keeps what a long file has shown so far.
        run_until(request["trace"], time.monotonic() + request["seconds"] * 0.75)
    except Exception as error:  # noqa: BLE001
        return {"error": cg_project.scrub(f"{type(error).__name__}: {error}")}
    return {"calls": sorted(calls)}


def run_until(test: str, deadline: float) -> None:
    if not find_spec("pytest"):
        for case in cases_in(test):
            if time.monotonic() < deadline:
                passes(case)
        return

    class Timekeeper:
        def pytest_runtest_setup(self, item: Any) -> None:
            if time.monotonic() > deadline:
                item.session.shouldstop = "out of time"

    run_pytest([test], Timekeeper())
