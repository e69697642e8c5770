"""A candidate's predictions: read from a file, stored, and lined up with the tickets of a split."""

from evaluation.predictions.file import read_predictions
from evaluation.predictions.stored import Predictions

__all__ = ["Predictions", "read_predictions"]
