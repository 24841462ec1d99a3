"""The line classifier: one hidden layer, with its weights in `weights.json`."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from docglean.extract.covers.features import Matrix

OUTPUTS = ("title", "title start", "title end", "author", "date", "identifier", "publisher", "advisor")
"""The start and the end are those of a line that is known to be part of the title."""
WEIGHTS = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct):
    """What `training/train.py` writes."""

    hidden: dict[str, list[float]]
    """By feature."""
    hidden_bias: list[float]
    output: dict[str, list[float]]
    output_bias: list[float]
    calibration: dict[str, list[float]]
    """By field, a logistic regression from a guess's signs to its chance of being right, with the intercept last."""


class Network:
    """The weights, ready to use."""

    def __init__(self, weights: Weights) -> None:
        self.features = list(weights.hidden)
        self._hidden = np.array(list(weights.hidden.values()), np.float32)
        self._hidden_bias = np.array(weights.hidden_bias, np.float32)
        self._output = np.array([weights.output[name] for name in OUTPUTS], np.float32).T
        self._output_bias = np.array(weights.output_bias, np.float32)
        self.calibration = weights.calibration

    def log_odds(self, features: Matrix) -> dict[str, list[float]]:
        """By output, the log-odds of each line."""
        # Not `@`: for matrices this small, waking the threads of BLAS costs ten times the work.
        hidden = np.maximum(np.einsum("lf,fh->lh", features, self._hidden) + self._hidden_bias, 0)
        return dict(
            zip(OUTPUTS, (np.einsum("lh,ho->lo", hidden, self._output) + self._output_bias).T.tolist(), strict=True)
        )

    def confidence(self, field: str, signs: list[float]) -> float:
        *slopes, intercept = self.calibration[field]
        return round(chance(intercept + sum(slope * sign for slope, sign in zip(slopes, signs, strict=True))), 3)


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


@cache
def shipped() -> Network:
    return Network(msgspec.json.decode(WEIGHTS.read_bytes(), type=Weights))
