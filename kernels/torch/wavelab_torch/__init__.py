"""The causal convolution as a torch extension."""

import importlib

import torch

convolve = importlib.import_module("wavelab_torch._C").convolve


def selftest() -> None:
    """Compares the kernel with torch's own convolution on the CPU."""
    signal, weight, bias = torch.randn(3, 150), torch.randn(3, 4), torch.randn(3)
    expected = torch.nn.functional.conv1d(signal, weight[:, None], bias, padding=3, groups=3)[:, :150]
    torch.testing.assert_close(convolve(signal.cuda(), weight.cuda(), bias.cuda()).cpu(), expected)
