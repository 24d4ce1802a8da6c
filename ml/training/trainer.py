"""The one training loop, for the base model's adapter and for every neural recipe."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from ml.progress import ProgressCallback

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Without the instructions for it, bfloat16 is many times slower than float32.
HAS_BFLOAT16 = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit[Step](
    learning_rates: dict[nn.Module, float],
    steps: Sequence[Step],
    loss_of: Callable[[Step], Tensor],
    on_progress: ProgressCallback,
) -> None:
    """Train each module at its learning rate, with AdamW and a linear schedule."""
    groups = [
        {"params": [p for p in module.to(DEVICE).train().parameters() if p.requires_grad], "lr": lr}
        for module, lr in learning_rates.items()
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 30, len(steps))
    for done, step in enumerate(steps, 1):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
            loss = loss_of(step)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        on_progress(done / len(steps))
    for module in learning_rates:
        module.cpu().eval()
