"""Answers one JSON job on each line of its input, each in a fork. See run.mjs for the jobs."""

import ast
import contextlib
import doctest
import hashlib
import importlib
import io
import json
import multiprocessing
import os
import random
import sys
import time
import warnings
from multiprocessing.connection import Connection
from typing import Any

import edits

os.environ.update(MPLBACKEND="agg", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
LIBRARIES = "numpy pandas scipy.stats matplotlib.pyplot seaborn statsmodels.api statsmodels.formula.api sklearn.ensemble"
numpy, pandas, *_ = map(importlib.import_module, LIBRARIES.split())

Job = dict[str, Any]


def run_statement(statement: ast.stmt, names: dict[str, Any]) -> str | None:
    """As in a notebook, a value that stands by itself is printed."""
    try:
        exec(compile(ast.Interactive([statement]), "program", "single"), names)
    except BaseException as error:
        return f"{type(error).__name__}: {error}"
    return None


def estimates_of(model: Any) -> str | None:
    library = type(model).__module__.split(".")[0]
    if library == "statsmodels" and hasattr(model, "params"):
        parts = [model.params]
    elif library == "sklearn" and hasattr(model, "predict"):
        parts = [value for name, value in sorted(vars(model).items()) if name.endswith("_")]
    else:
        return None
    numbers = [part for part in parts if isinstance(part, (numpy.ndarray, pandas.Series, pandas.DataFrame, float))]
    arrays = [numpy.asarray(part) for part in numbers]
    data = b"".join(array.astype("float32").tobytes() for array in arrays if array.dtype.kind in "fi")
    return hashlib.sha256(data).hexdigest() if data else None


def do_run(job: Job) -> Job:
    names: dict[str, Any] = {"__name__": "__main__"}
    failure = None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for statement in ast.parse(job["code"]).body:
            if message := run_statement(statement, names):
                failure = {"line": statement.lineno, "message": message}
                break
    models = {name: text for name, value in names.items() if (text := estimates_of(value))}
    return {"printed": printed.getvalue(), "failure": failure, "models": models}


def do_survey(job: Job) -> Job:
    """Which statements run within the time, and the tables and arrays that they leave."""
    names: dict[str, Any] = {"__name__": "__main__"}
    deadline, kept, failures = time.time() + job["budget"], [], 0
    for statement in ast.parse(job["code"]).body:
        message = run_statement(statement, names)
        failures += message is not None
        if time.time() > deadline or failures > job["failures"]:
            break
        if message is None:
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            kept.append([first, statement.end_lineno])
    saves = []
    for at, (name, value) in enumerate(sorted(names.items())):
        if isinstance(value, (pandas.DataFrame, pandas.Series)) and value.size < 20_000:
            saves.append(f'{name}.to_csv("saved_{at}.csv")')
        elif isinstance(value, numpy.ndarray) and value.size < 20_000 and value.dtype.kind in "fib":
            saves.append(f'import numpy\nnumpy.save("saved_{at}.npy", {name})')
    return {"kept": kept, "saves": saves}


def do_examples(job: Job) -> Job:
    """The examples in a module's docstrings."""
    tests = doctest.DocTestFinder().find(importlib.import_module(job["module"]))
    examples = [example.source for test in tests for example in test.examples if example.exc_msg is None]
    return {"code": f"from {job['module']} import *\n{''.join(examples)}"}


def do_edits(job: Job) -> Job:
    names: dict[str, Any] = {"__name__": "__main__"}
    if job.get("module"):
        names = vars(importlib.import_module(job["module"]))
    else:
        for statement in ast.parse(job["code"]).body:
            run_statement(statement, names)
    random.seed(job["seed"])
    return {"edits": edits.edits_of(edits.Program(job["code"], job["limit"], names), job["count"])}


def do_probe(job: Job) -> Job:
    return {"code": edits.probed(edits.Program(job["code"], len(job["code"]), {}), job["lines"])}


def answer(job: Job, pipe: Connection) -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    warnings.simplefilter("ignore")
    os.chdir(job["folder"])
    sys.path[:0] = [".", "src"]
    numpy.random.seed()
    try:
        pipe.send(globals()[f"do_{job['task']}"](job))
    except Exception as error:
        pipe.send({"unfinished": repr(error)})


def main() -> None:
    forks = multiprocessing.get_context("fork")
    while line := sys.stdin.readline():
        job = json.loads(line)
        ours, theirs = forks.Pipe()
        child = forks.Process(target=answer, args=(job, theirs))
        child.start()
        print("ANSWER", json.dumps(ours.recv() if ours.poll(job["seconds"]) else {"unfinished": ""}), flush=True)
        child.kill()
        child.join()


if __name__ == "__main__":
    main()
