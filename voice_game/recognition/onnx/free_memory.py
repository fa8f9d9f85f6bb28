"""Handing freed memory back to the system."""

import ctypes
import sys

# glibc alone keeps large freed blocks: a gigabyte after a model is rebuilt, and more with every thread that has heard.
_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back() -> None:
    if _TRIM:
        _TRIM(0)
