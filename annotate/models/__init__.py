from annotate.models.labelling import Answer, Item, LabellingJob
from annotate.models.network import Network, Standing, Tie
from annotate.models.queue import SavedQueue
from annotate.models.training import TrainingRun

__all__ = [
    "Answer",
    "Item",
    "LabellingJob",
    "Network",
    "SavedQueue",
    "Standing",
    "Tie",
    "TrainingRun",
]
