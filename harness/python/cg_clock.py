"""Stops the clock, and seeds the generators that the standard library and NumPy share."""

from __future__ import annotations

import datetime
import gc
import random
import sys
import time
from collections.abc import Callable
from typing import Any


def freeze(moment: float) -> None:
    def at_moment(function: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda seconds=None: function(moment if seconds is None else seconds)

    strftime = time.strftime
    vars(time).update({name: at_moment(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")})
    vars(time).update(
        time=lambda: moment,
        time_ns=lambda: int(moment) * 10**9,
        strftime=lambda pattern, when=None: strftime(pattern, when or time.localtime()),
    )
    # A subclass would fail the type checks of compiled libraries such as pandas, so the classes themselves change.
    gc.get_referents(vars(datetime.date))[0]["today"] = classmethod(lambda cls: cls.fromtimestamp(moment))
    gc.get_referents(vars(datetime.datetime))[0].update(
        now=classmethod(lambda cls, tz=None: cls.fromtimestamp(moment, tz)),
        utcnow=classmethod(lambda cls: cls.fromtimestamp(moment)),
    )


def seed() -> None:
    random.seed(0)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
