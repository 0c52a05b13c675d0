"""Answers each line of JSON on standard input with one on standard output. The first line is the job.

Every request runs in a fork, so the project is imported once and no example sees another's traces.
"""

from __future__ import annotations

import json
import os
import select
import signal
import sys
import time
from typing import Any, Callable

import cg_project
from cg_observe import observe

Reply = dict[str, Any]


def contained(work: Callable[[], Reply], seconds: float, most_output: int) -> Reply:
    (replies, reply_end), (output, output_end) = os.pipe(), os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            os.setpgid(0, 0)
            os.dup2(output_end, 1)
            os.dup2(output_end, 2)
            reply = work()
            sys.stdout.flush()
            sys.stderr.flush()
            with open(reply_end, "wb") as channel:
                channel.write(json.dumps(reply).encode() + b"\n")
        finally:
            os._exit(0)
    os.close(reply_end)
    os.close(output_end)
    try:
        return collect(replies, output, time.monotonic() + seconds, most_output)
    finally:
        os.kill(pid, signal.SIGKILL)
        try:
            os.killpg(pid, signal.SIGKILL)
        except OSError:
            pass
        os.waitpid(pid, 0)
        os.close(replies)
        os.close(output)


def collect(replies: int, output: int, deadline: float, most_output: int) -> Reply:
    received = {replies: b"", output: b""}
    waiting = [replies, output]
    while True:
        answered = received[replies].endswith(b"\n")
        left = deadline - time.monotonic()
        ready = select.select(waiting, [], [], 0 if answered else max(left, 0))[0]
        if answered and not ready:
            reply: Reply = json.loads(received[replies])
            return {**reply, "printed": cg_project.scrub(received[output].decode(errors="replace"))}
        if left <= 0:
            return {"stopped": "time"}
        for channel in ready:
            data = os.read(channel, 65536)
            received[channel] += data
            if not data:
                waiting.remove(channel)
        if len(received[output]) > most_output:
            return {"stopped": "output"}
        if replies not in waiting and not received[replies].endswith(b"\n"):
            return {"stopped": "crash"}


def answer(request: dict[str, Any], job: dict[str, Any]) -> Reply:
    if "test" in request:
        from cg_runner import prepare, run_tests

        prepare(request)
        return contained(lambda: run_tests(request), request["seconds"], job["outputBytes"])
    cg_project.warm(request["load"], request["imports"])
    reply = contained(lambda: observe(request), request["seconds"], job["outputBytes"])
    cg_project.warm([], [f"import {name}" for name in reply.pop("loaded", [])])
    return reply


def main() -> None:
    requests, replies = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    job = json.loads(requests.readline())
    cg_project.enter(job)
    print(job["prefix"] + "{}", file=replies, flush=True)
    for line in requests:
        reply = answer(json.loads(line), job)
        reply["wrote"] = cg_project.tidy()
        print(job["prefix"] + json.dumps(reply), file=replies, flush=True)
    os._exit(0)


main()
