"""A VAE's posterior: the means, then the log variances, along the last axis."""

import torch
from torch import Tensor


def centre(posterior: Tensor) -> Tensor:
    return posterior.chunk(2, -1)[0]


def draw(posterior: Tensor) -> Tensor:
    mean, log_variance = posterior.chunk(2, -1)
    return mean + torch.randn_like(mean) * (log_variance / 2).exp()


def divergence(posterior: Tensor) -> Tensor:
    """From the standard normal, in nats."""
    mean, log_variance = posterior.chunk(2, -1)
    return (mean**2 + log_variance.exp() - log_variance - 1).sum(-1) / 2
