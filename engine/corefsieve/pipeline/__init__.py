"""The stages of resolution, wired once for resolving, explaining, training and tuning."""

from corefsieve.pipeline.batch import Batch, BatchOptions
from corefsieve.pipeline.pipeline import Pipeline

__all__ = ["Batch", "BatchOptions", "Pipeline"]
