"""The layers that heads are made of. Each takes (rows, width, tokens)."""

from torch import Tensor, nn

KERNELS = 64


def convolution(width: int) -> nn.Module:
    return nn.Sequential(nn.Conv1d(width, KERNELS, kernel_size=3, padding=1), nn.ReLU())


class Lstm(nn.Module):
    """An LSTM whose output is as wide as its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True)

    def forward(self, states: Tensor) -> Tensor:
        outputs: Tensor = self.lstm(states.transpose(1, 2))[0]
        return outputs.transpose(1, 2)


class LocalMaxPool(nn.Module):
    """Max pooling over pairs. MaxPool1d would be exported for one length of text alone."""

    def forward(self, states: Tensor) -> Tensor:
        return states.maximum(nn.functional.pad(states[:, :, 1:], (0, 1)))[:, :, ::2]


class GlobalMaxPool(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return states.amax(2)


class GlobalMeanPool(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return states.mean(2)
