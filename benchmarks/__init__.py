"""Measurements of the referee. README.md lists them."""

import os

# As the command line does, and before numpy loads: idle BLAS threads spin, and would be timed too.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
