"""The array type that the package's signatures share."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
