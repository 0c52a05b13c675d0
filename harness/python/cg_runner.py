"""Runs offered tests under pytest or unittest."""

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


def with_pytest(request: dict[str, Any]) -> dict[str, bool]:
    import pytest

    results: dict[str, bool] = {}

    class Recorder:
        def pytest_runtest_logreport(self, report: Any) -> None:
            name = report.nodeid.rpartition("::")[2]
            results[name] = results.get(name, True) and report.passed

    chosen = [f"{request['test']}::{name}" for name in request["names"]]
    # A project's own options ask for coverage files and workers, which a read-only tree and a fork cannot give.
    pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", "-o", "addopts=", *chosen], plugins=[Recorder()])
    return results


def with_unittest(request: dict[str, Any]) -> dict[str, bool]:
    import importlib
    import unittest

    folder, file = os.path.split(os.path.abspath(request["test"]))
    name = file.removesuffix(".py")
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != cg_project.job["tree"]:
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    suites: Any = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(name))
    results: dict[str, bool] = {}
    for case in [case for suite in suites for case in suite]:
        if (method := case.id().rpartition(".")[2]) in request["names"]:
            outcome = unittest.TestSuite([case]).run(unittest.TestResult())
            results[method] = outcome.wasSuccessful() and not outcome.skipped
    return results
