"""Makes two runs alike, and keeps the figures that would have gone to a screen."""

from __future__ import annotations

import datetime
import gc
import itertools
import os
import random
import sys
import time
import types
import warnings
from collections.abc import Callable
from importlib.machinery import PathFinder
from typing import Any

FOLDER = os.environ["CODEGLOSS_STEP"]
# For each generator, whether the analysis has drawn from the seed that we gave it.
drew_unseeded: list[Callable[[], bool]] = []
figure_numbers = itertools.count(1)
last_shown: list[Any] = []


def slow_clock(start: float) -> None:
    """It moves only when it is read, so that a duration is never zero, and is the same each time."""
    elapsed = 0.0
    sleep, strftime = time.sleep, time.strftime

    def tick() -> float:
        nonlocal elapsed
        elapsed += 2**-20
        return elapsed

    def now() -> float:
        return start + tick()

    def wait(seconds: float) -> None:
        nonlocal elapsed
        elapsed += seconds
        sleep(seconds)

    def at_now(function: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda seconds=None: function(now() if seconds is None else seconds)

    clocks: dict[str, Callable[..., Any]] = {
        **{name: at_now(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")},
        "time": now,
        "time_ns": lambda: int(now() * 10**9),
        "perf_counter": tick,
        "process_time": tick,
        "sleep": wait,
        "strftime": lambda pattern, when=None: strftime(pattern, when or time.localtime()),
    }
    # Like the built-ins that they replace, these must not become methods of a class that keeps one.
    vars(time).update(
        {name: types.MethodType(lambda call, *a, **k: call(*a, **k), one) for name, one in clocks.items()}
    )
    # A subclass would fail the type checks of compiled libraries such as pandas, so the classes themselves change.
    gc.get_referents(vars(datetime.date))[0]["today"] = classmethod(lambda cls: cls.fromtimestamp(now()))
    gc.get_referents(vars(datetime.datetime))[0].update(
        now=classmethod(lambda cls, tz=None: cls.fromtimestamp(now(), tz)),
        utcnow=classmethod(lambda cls: cls.fromtimestamp(now())),
    )


def seed(module: Any, state_of: Callable[[], object]) -> None:
    original = module.seed
    original(0)
    first = state_of()
    is_own = False

    def own_seed(*arguments: Any, **keywords: Any) -> None:
        nonlocal is_own
        is_own = True
        original(*arguments, **keywords)

    module.seed = own_seed
    drew_unseeded.append(lambda: not is_own and state_of() != first)


def seed_numpy(module: Any) -> None:
    seed(module, lambda: (module.get_state()[1].tobytes(), module.get_state()[2]))
    default_rng, seeds = module.default_rng, itertools.count()
    module.default_rng = lambda seed=None: default_rng(next(seeds) if seed is None else seed)


def log_without_places(logging: Any) -> None:
    """Code that only moves must log the same."""
    make = logging.getLogRecordFactory()

    def record(*arguments: Any, **keywords: Any) -> Any:
        made = make(*arguments, **keywords)
        vars(made).update(lineno=0, funcName="", filename="", module="", pathname="", msecs=0, relativeCreated=0)
        return made

    logging.setLogRecordFactory(record)


def figure_path(extension: str) -> str:
    return os.path.join(FOLDER, "figures", f"{os.getpid():07}-{next(figure_numbers):04}.{extension}")


def parts_of(figure: Any) -> int:
    return sum(len(axes.get_children()) for axes in figure.axes)


def keep_figures(*_: object, **__: object) -> None:
    """Closes them, as showing them on a screen does. One that was saved is compared as its file."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    for manager in helpers.Gcf.get_all_fig_managers() if helpers else []:
        figure = manager.canvas.figure
        if parts_of(figure) != getattr(figure, "cg_saved_parts", 0):
            figure.savefig(figure_path("png"), dpi=72)
        last_shown[:] = [figure]
    if helpers:
        helpers.Gcf.destroy_all()


def show_in_files(pyplot: Any) -> None:
    save = pyplot.Figure.savefig

    def savefig(figure: Any, *arguments: Any, **keywords: Any) -> None:
        save(figure, *arguments, **keywords)
        figure.cg_saved_parts = parts_of(figure)

    def save_current(*arguments: Any, **keywords: Any) -> None:
        """With no screen, a script can still save what it has just shown."""
        figure = last_shown[0] if last_shown and not pyplot.get_fignums() else pyplot.gcf()
        figure.savefig(*arguments, **keywords)

    pyplot.Figure.savefig = savefig
    pyplot.savefig = save_current
    pyplot.show = keep_figures


class AfterImport:
    """Calls a function with a module, once the analysis has imported it."""

    def __init__(self, hooks: dict[str, Callable[[Any], None]]) -> None:
        self.hooks = hooks

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path) if name in self.hooks else None
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_hook(module: Any) -> None:
                execute(module)
                self.hooks[name](module)

            spec.loader.exec_module = execute_and_hook
        return spec


def prepare() -> None:
    slow_clock(float(os.environ["CODEGLOSS_MOMENT"]))
    random.seed(0)
    # What is left on standard error is then what the analysis itself says.
    warnings.showwarning = lambda *_, **__: None
    hooks = {
        "logging": log_without_places,
        "numpy.random": seed_numpy,
        "matplotlib.pyplot": show_in_files,
        "torch": lambda torch: torch.manual_seed(0),
    }
    sys.meta_path.insert(0, AfterImport(hooks))
