"""Compiles the modules that the tests use in the sandbox, which cannot write what it compiles."""

import compileall
import importlib
import re

import pytest

LIBRARIES = ["matplotlib.pyplot", "matplotlib.backends.backend_agg", "scipy.stats", "sklearn.tree", "statsmodels.api"]
for name in ["doctest", "unittest", *LIBRARIES]:
    importlib.import_module(name)

# These import much of themselves only when it is first used.
for name in ["numpy", "pandas", "polars"]:
    compileall.compile_dir(importlib.import_module(name).__path__[0], rx=re.compile(r"/tests/"), quiet=2)

# This loads the plugins, which pytest compiles in its own way.
pytest.main(["--version", "--version"])
