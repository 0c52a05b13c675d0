"""A checksum of the whole of a value, of which its description and its parts hold only the start."""

from __future__ import annotations

import hashlib
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any

from cg_describe import Yielded, describe, fields_of, is_a

# A number or a string costs 1 of the room, and anything that has to be looked into costs more.
ROOM = 2_000_000
NODE = 10
DEEPEST = 100
# The numbers of a longer array are rounded all at once, in binary. 40 bits are 12 digits.
MOST_FORMATTED = 100_000
BITS = 40


class Checksum:
    def __init__(self, scrub: Callable[[str], str]) -> None:
        self.scrub = scrub
        self.hash = hashlib.sha256()
        self.room = ROOM
        self.is_whole = True
        # The containers that are being gone through, one of which may hold itself.
        self.above: list[int] = []

    def write(self, text: str) -> None:
        self.hash.update(self.scrub(text).encode(errors="backslashreplace") + b"\0")

    def spend(self, cost: int) -> bool:
        self.room -= cost
        self.is_whole &= self.room >= 0
        return self.room >= 0

    def add(self, value: Any) -> None:
        if is_a(value, "numpy", "number", "bool_", "str_") and not is_a(value, "numpy", "timedelta64"):
            value = value.item()
        if id(value) in self.above:
            self.write(f"itself, {self.above.index(id(value))} down")
        elif len(self.above) > DEEPEST:
            self.is_whole = False
        elif self.spend(NODE):
            self.above.append(id(value))
            self.add_contents(value)
            self.above.pop()
            self.write("end")

    def add_items(self, items: Iterable[Any]) -> None:
        listed = items if isinstance(items, list) else list(items)
        if not self.spend(len(listed)):
            return
        types = set(map(type, listed))
        is_huge = int in types and any(type(item) is int and item.bit_length() > 4000 for item in listed)
        if types <= {int, str, bool, float, type(None)} and not is_huge:
            self.write("\0end\0".join(map(plain, listed)))
            if listed:
                self.write("end")
            return
        for item in listed:
            if self.room >= 0:
                self.add(item)

    def add_array(self, array: Any) -> None:
        self.write(f"{array.dtype} {array.shape}")
        if array.dtype.kind in "biumM":
            self.hash.update(array.tobytes())
        elif array.dtype.kind == "f" and array.size > MOST_FORMATTED:
            numpy = sys.modules["numpy"]
            with numpy.errstate(all="ignore"):
                fraction, exponent = numpy.frexp(array.astype(float))
                rounded = numpy.ldexp(numpy.round(fraction * 2.0**BITS), exponent - BITS)
            self.hash.update(numpy.where(numpy.isnan(rounded), numpy.nan, rounded).tobytes())
        else:
            self.add_items(array.ravel().tolist())

    def add_contents(self, value: Any) -> None:
        if type(value) is int and value.bit_length() > 4000:
            self.write(hex(value))
        elif value is None or type(value) in (int, str, bool, float):
            self.write(plain(value))
        elif isinstance(value, (list, tuple, deque)):
            self.write(type(value).__name__)
            self.add_items(value)
            self.is_whole &= not (isinstance(value, Yielded) and value.more)
        elif isinstance(value, (set, frozenset)):
            self.add_items(sorted(value, key=sort_key))
        elif isinstance(value, Mapping):
            keys = sorted(value, key=sort_key)
            self.add_items(keys)
            self.add_items([value[key] for key in keys])
        elif not self.add_data(value):
            self.write(describe(value))
            # A `repr` often leaves fields out, or shortens them.
            if not callable(value) and not isinstance(value, ModuleType):
                self.add(fields_of(value))

    def add_data(self, value: Any) -> bool:
        """Whether it is an array, a column or a table."""
        if is_a(value, "numpy", "ndarray"):
            self.add_array(value.filled() if hasattr(value, "filled") else value)
        elif is_a(value, "pandas", "DataFrame"):
            self.add_items([value.columns, value.index, *(column.array for _, column in value.items())])
        elif is_a(value, "pandas", "Series"):
            self.add_items([value.index, value.array])
        elif is_a(value, "pandas", "Categorical"):
            self.add_items([value.categories, value.ordered, value.codes])
        elif is_a(value, "pandas", "Index") or is_a(value, "pandas.api.extensions", "ExtensionArray"):
            self.write(str(value.dtype))
            self.add_array(value.to_numpy())
        elif is_a(value, "polars", "DataFrame"):
            self.add_items([value.columns, *value.get_columns()])
        elif is_a(value, "polars", "Series"):
            self.write(str(value.dtype))
            self.add_items(value.to_list())
        elif is_a(value, "scipy.sparse", "spmatrix", "sparray"):
            cells = value.tocsr().sorted_indices()
            self.add_items([cells.shape, cells.indptr.tolist(), cells.indices.tolist(), cells.data])
        else:
            return False
        return True


def plain(item: Any) -> str:
    # Summing in another order moves the last digits.
    return f"{item:.12g}." if type(item) is float else repr(item)


def sort_key(item: Any) -> str:
    return repr(item) if type(item) is tuple else describe(item)


def checksum_of(value: Any, scrub: Callable[[str], str] = str) -> tuple[str, bool]:
    """Also says whether it covers all of the value."""
    checksum = Checksum(scrub)
    checksum.add(value)
    return checksum.hash.hexdigest()[:32], checksum.is_whole
