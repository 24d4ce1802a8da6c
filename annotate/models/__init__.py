from annotate.models.exploring import Cluster, ClusterMember, ClusterVerdict, Exploration
from annotate.models.labelling import Answer, Item, LabellingJob
from annotate.models.network import Network, Standing, Tie
from annotate.models.queue import SavedQueue
from annotate.models.training import TrainingRun

__all__ = [
    "Answer",
    "Cluster",
    "ClusterMember",
    "ClusterVerdict",
    "Exploration",
    "Item",
    "LabellingJob",
    "Network",
    "SavedQueue",
    "Standing",
    "Tie",
    "TrainingRun",
]
