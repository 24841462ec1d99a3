"""Running boosted trees that were saved as ONNX."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


@cache
def load_trees(path: Path) -> Callable[[Matrix], Matrix]:
    """A classifier: from a row of features for each case to a row of probabilities, one for each class."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the workers already use every core
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda features: session.run(["probabilities"], {"features": features})[0]
