"""Train the network, log its curves for TensorBoard, and go on from the checkpoint if there is one."""

import argparse
import os
import time
from pathlib import Path

import model
import numpy as np
from tensorboard.summary import Writer

# The working directory is the run's own folder on the volume, so this survives suspending and resuming.
CHECKPOINT = Path("checkpoint.npz")
STEPS_BETWEEN_CHECKS = 50


def save(weights: model.Weights, step: int) -> None:
    # A run can be stopped at any moment, and must not leave half a checkpoint.
    partial = CHECKPOINT.with_suffix(".part.npz")
    np.savez(partial, step=step, hidden=weights["hidden"], bias=weights["bias"], output=weights["output"])
    partial.replace(CHECKPOINT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lr", type=float, default=0.1, help="learning rate")
    parser.add_argument("--steps", type=int, default=600, help="batches to learn from")
    options = parser.parse_args()

    weights, done = model.new_weights(np.random.default_rng(0)), 0
    if CHECKPOINT.exists():
        weights = dict(np.load(CHECKPOINT))
        done = int(weights.pop("step"))
        print(f"Going on from step {done}")
    held_out = model.spirals(np.random.default_rng(0), 1000)
    writer = Writer(os.environ.get("TENSORBOARD_LOG_DIR", "logs"))
    for step in range(done + 1, options.steps + 1):
        loss, _, gradient = model.evaluate(weights, *model.spirals(np.random.default_rng(step), 128))
        weights = {name: values - options.lr * gradient[name] for name, values in weights.items()}
        writer.add_scalar("train/loss", loss, step)
        if step % STEPS_BETWEEN_CHECKS == 0 or step == options.steps:
            loss, accuracy, _ = model.evaluate(weights, *held_out)
            writer.add_scalar("val/loss", loss, step)
            writer.add_scalar("val/accuracy", accuracy, step)
            writer.flush()
            save(weights, step)
            print(f"step {step}/{options.steps}  val/loss {loss:.4f}  val/accuracy {accuracy:.3f}")
        time.sleep(0.01)  # so that there is something to watch
    writer.close()


if __name__ == "__main__":
    main()
