"""The masked diffusion of main.cpp, by PyTorch's conv2d."""

import importlib.util
import statistics
import sys
import timeit

if importlib.util.find_spec("torch") is None:
    print("conv2d        skipped: no PyTorch")
    sys.exit()

import torch
from torch.nn.functional import conv2d

if not torch.cuda.is_available():
    print("conv2d        skipped: no GPU")
    sys.exit()

SIDE, STEPS, DIFFUSION = 8192, 64, 0.125
torch.backends.cudnn.benchmark = True
torch.manual_seed(1)
shape = (1, 1, SIDE, SIDE)
cross = torch.tensor([[[[0.0, 1, 0], [1, 0, 1], [0, 1, 0]]]], device="cuda")
is_open = (torch.rand(shape, device="cuda") >= 0.1).float()
start = torch.rand(shape, device="cuda") * is_open
kept = 1 - DIFFUSION * conv2d(is_open, cross, padding=1)
gained = DIFFUSION * is_open


def masked(values):
    return conv2d(values, cross, padding=1).mul_(gained).addcmul_(kept, values)


def bare(values):
    return conv2d(values, cross, padding=1)


def run(step):
    values = start
    for _ in range(STEPS):
        values = step(values)
    torch.cuda.synchronize()


for step, label in ((masked, "masked"), (bare, "the convolution alone")):
    seconds = statistics.median(timeit.repeat(lambda: run(step), number=1, repeat=9))
    print(f"conv2d        {SIDE * SIDE * STEPS / seconds / 1e9:7.1f} G updates/s, {label}")
