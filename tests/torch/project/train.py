"""An ordinary PyTorch project: a small network that tells noisy stripes from rings, with a checkpoint and a bar."""

import argparse
import signal
import sys
from pathlib import Path

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torch.utils.tensorboard import SummaryWriter
from tqdm import trange

WIDTH = 8
CHECKPOINT = Path("checkpoint.pt")


def pictures(count, seed):
    random = torch.Generator().manual_seed(seed)
    labels = torch.randint(3, (count,), generator=random)
    y, x = torch.meshgrid(torch.arange(12.0), torch.arange(12.0), indexing="ij")
    shapes = torch.stack([x, y, torch.hypot(x - 6, y - 6)])[labels]
    phase = 6 * torch.rand(count, 1, 1, generator=random)
    noise = 2 * torch.randn(count, 12, 12, generator=random)
    return TensorDataset((torch.sin(shapes + phase) + noise)[:, None], labels)


parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=3e-3)
parser.add_argument("--epochs", type=int, default=4)
options = parser.parse_args()
signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))

torch.manual_seed(0)
torch.set_num_threads(1)
network = nn.Sequential(nn.Conv2d(1, WIDTH, 5), nn.ReLU(), nn.Flatten(), nn.Linear(WIDTH * 64, 3))
optimiser = torch.optim.Adam(network.parameters(), options.lr)
first = 0
if CHECKPOINT.exists():
    saved = torch.load(CHECKPOINT)
    network.load_state_dict(saved["network"])
    first = saved["epoch"]
print(f"Width {WIDTH}, from epoch {first}")

batches = DataLoader(pictures(2048, 1), batch_size=32, shuffle=True, num_workers=1)
held_out, answers = pictures(512, 2).tensors
# It is given no folder, as in most projects, and so writes to ./runs.
with SummaryWriter() as writer:
    for epoch in trange(first, options.epochs, initial=first, total=options.epochs):
        for step, (inputs, labels) in enumerate(batches, epoch * len(batches)):
            loss = nn.functional.cross_entropy(network(inputs), labels)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            writer.add_scalar("train/loss", loss.item(), step)
        with torch.no_grad():
            scores = network(held_out)
        writer.add_scalar("val/loss", nn.functional.cross_entropy(scores, answers), step)
        writer.add_scalar("val/accuracy", (scores.argmax(1) == answers).float().mean(), step)
        writer.flush()
        torch.save({"network": network.state_dict(), "epoch": epoch + 1}, "partial.pt")
        Path("partial.pt").replace(CHECKPOINT)
