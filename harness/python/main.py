"""Answers each line of JSON on standard input with one on standard output. The first line is the job.

A request that is `isolated` runs in a fork, so that it leaves no trace. The others share this process, which is many
times quicker.
"""

from __future__ import annotations

import contextlib
import io
import json
import os
import signal
from collections.abc import Callable
from typing import Any

import cg_polars
import cg_project
from cg_observe import observe

Reply = dict[str, Any]


class Stopped(BaseException):
    """Not an `Exception`, so that the project's handlers let it through."""


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > cg_project.job["outputBytes"]:
            raise Stopped("output")
        return super().write(text)


def out_of_time(*_: object) -> None:
    raise Stopped("time")


def bounded(work: Callable[[], Reply], seconds: float) -> Reply:
    printed = Printed()
    signal.signal(signal.SIGALRM, out_of_time)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                return {**work(), "printed": cg_project.scrub(printed.getvalue())}
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except Stopped as stop:
        return {"stopped": stop.args[0]}


def forked(work: Callable[[], Reply]) -> Reply:
    if cg_polars.has_threads():
        return {**work(), "isLast": True}
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            with open(writing, "w") as channel:
                print(json.dumps(work()), file=channel)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as channel:
        reply: Reply = json.loads(channel.readline() or '{"stopped": "crash"}')
    os.waitpid(pid, 0)
    return reply


def answer(request: dict[str, Any]) -> Reply:
    cg_project.warm(request["load"], request["imports"])
    if "test" in request:
        from cg_runner import run_tests

        cg_project.warm([], [f"import {request['framework']}"])
        return forked(lambda: bounded(lambda: run_tests(request), request["seconds"]))

    if "trace" in request:
        from cg_trace import trace_tests

        return forked(lambda: bounded(lambda: trace_tests(request), request["seconds"]))

    if "shown" in request:
        from cg_shown import run_shown

        return forked(lambda: bounded(lambda: run_shown(request), request["seconds"]))

    def work() -> Reply:
        return bounded(lambda: observe(request), request["seconds"])

    return forked(work) if request["isolated"] else work()


def main() -> None:
    with open(os.dup(0), encoding="utf-8") as requests, open(os.dup(1), "w") as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        job = json.loads(requests.readline())
        cg_project.enter(job)
        print(job["prefix"] + "{}", file=replies, flush=True)
        for line in requests:
            reply = answer(json.loads(line))
            print(job["prefix"] + json.dumps({**reply, "wrote": cg_project.tidy()}), file=replies, flush=True)


main()
