"""Runs tests under pytest or unittest."""

from __future__ import annotations

import builtins
import os
import sys
from typing import Any

import cg_project


def run_tests(request: dict[str, Any]) -> dict[str, Any]:
    vars(builtins)["_cg_broken"] = request["broken"]
    os.chdir(cg_project.job["tree"])
    try:
        results = with_pytest(request) if request["framework"] == "pytest" else with_unittest(request)
    except ImportError as error:
        return {"error": f"{type(error).__name__}: {error}"}
    return {"tests": results, "foreign": cg_project.foreign_module()}


def run_pytest(chosen: list[str], plugin: object) -> None:
    import pytest

    # A project's own options ask for coverage files and workers, which a read-only tree and a fork cannot give.
    pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", "-o", "addopts=", *chosen], plugins=[plugin])


def with_pytest(request: dict[str, Any]) -> dict[str, bool]:
    results: dict[str, bool] = {}

    class Recorder:
        def pytest_runtest_logreport(self, report: Any) -> None:
            name = report.nodeid.rpartition("::")[2]
            results[name] = results.get(name, True) and report.passed

    run_pytest([f"{request['test']}::{name}" for name in request["names"]], Recorder())
    return results


def cases_in(test: str) -> list[Any]:
    import importlib
    import unittest

    folder, file = os.path.split(os.path.abspath(test))
    name = file.removesuffix(".py")
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != cg_project.job["tree"]:
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    suites: Any = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(name))
    return [case for suite in suites for case in (suite if isinstance(suite, unittest.TestSuite) else [suite])]


def passes(case: Any) -> bool:
    import unittest

    outcome = unittest.TestSuite([case]).run(unittest.TestResult())
    return outcome.wasSuccessful() and not outcome.skipped


def with_unittest(request: dict[str, Any]) -> dict[str, bool]:
    cases = {case.id().rpartition(".")[2]: case for case in cases_in(request["test"])}
    return {name: passes(case) for name, case in cases.items() if name in request["names"]}
