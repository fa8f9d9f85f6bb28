"""The one shape that sound has inside the program: mono float32 in [-1, 1]."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
# What the speech models take. Devices run at their own rate and are resampled at the edge.
RATE = 16_000
