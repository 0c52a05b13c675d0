"""Runs an example for a docstring under doctest, among the names of its module."""

from __future__ import annotations

import doctest
import importlib
import os
import random
import sys
import tempfile
import warnings
from typing import Any

import cg_clock
import cg_project


class Recorder(doctest.DocTestRunner):
    def __init__(self) -> None:
        super().__init__(verbose=False)
        self.outputs: list[str] = []

    def report_success(self, out: Any, test: Any, example: Any, got: str) -> None:
        self.outputs.append(got)

    report_failure = report_success

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        raise exc_info[1]


def names_for(request: dict[str, Any]) -> dict[str, Any]:
    if request["module"]:
        return dict(vars(importlib.import_module(request["module"])))
    names: dict[str, Any] = {"__name__": "example"}
    cg_project.bring_in(request["load"], [], names)
    return names


def is_spare(source: str, names: dict[str, Any]) -> bool:
    if not source.startswith(("import ", "from ")):
        return False
    bound: dict[str, Any] = {}
    exec(source, {}, bound)  # noqa: S102
    return all(names.get(name) is value for name, value in bound.items())


def generators() -> tuple[Any, ...]:
    if "numpy" not in sys.modules:
        return (random.getstate(),)
    _, key, position, *_ = sys.modules["numpy"].random.get_state()
    return random.getstate(), key.tobytes(), position


def run_shown(request: dict[str, Any]) -> dict[str, Any]:
    recorder = Recorder()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            names = names_for(request)
            test = doctest.DocTestParser().get_doctest(request["shown"], names, "example", None, None)
            spare = [index for index, example in enumerate(test.examples) if is_spare(example.source, names)]
        if request["at"] is not None:
            cg_clock.freeze(request["at"])
        # A reader does not stand in the project's folder.
        os.chdir(tempfile.mkdtemp(dir=cg_project.job["scratch"]))
        before = generators()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            failed, _ = recorder.run(test, out=lambda text: None)
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return {"error": cg_project.scrub(f"{type(error).__name__}: {error}")}
    if generators() != before:
        return {"error": "It draws random numbers."}
    if os.listdir() or any(cg_project.scrub(output) != output for output in recorder.outputs):
        return {"error": "It writes a file, or prints a path or an address."}
    return {
        "outputs": recorder.outputs,
        "passed": not failed,
        "spare": spare,
        "warnings": [str(item.message) for item in caught],
        "foreign": cg_project.foreign_module(),
    }
