from annotate.models.labelling import Answer, Item, LabellingJob
from annotate.models.queue import SavedQueue
from annotate.models.training import TrainingRun

__all__ = ["Answer", "Item", "LabellingJob", "SavedQueue", "TrainingRun"]
