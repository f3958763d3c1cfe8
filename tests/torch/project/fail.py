"""Fails under torchrun in the way that its argument names. It is always rank 1 that is at fault."""

import datetime
import os
import signal
import sys
import time
import traceback
from pathlib import Path

import torch
import torch.distributed as dist


class Broken(torch.utils.data.Dataset):
    def __len__(self):
        return 1

    def __getitem__(self, index):
        raise KeyError("label")


def misbehave(how):
    if how == "raise":
        raise ValueError("bad batch")
    if how == "shape":
        torch.nn.Linear(3, 2)(torch.ones(4))
    if how == "loader":
        list(torch.utils.data.DataLoader(Broken(), num_workers=1))
    if how == "module":
        __import__("timm")
    if how == "disk":
        with Path("/dev/full").open("wb") as full:
            torch.save(torch.ones(100_000), full)
    if how == "shm":
        torch.ones(50_000_000).share_memory_()
    if how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if how == "hang":
        time.sleep(600)


dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=15))
dist.barrier()
if sys.argv[1] == "recover":
    try:
        raise RuntimeError("CUDA out of memory")
    except RuntimeError:
        traceback.print_exc()
    dist.barrier()
    print("step 2", flush=True)
    dist.barrier()
    os._exit(1)
if dist.get_rank() == 1:
    misbehave(sys.argv[1])
dist.all_reduce(torch.ones(1))
