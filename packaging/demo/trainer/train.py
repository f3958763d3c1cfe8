"""Train a small classifier on generated data, logging loss and accuracy for TensorBoard."""

import argparse
import math
import os
import signal
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]

FEATURES = 24
CLASSES = 10
CLUSTERS_PER_CLASS = 16
LAYER_SIZES = (FEATURES, 96, 64, CLASSES)
BATCH_SIZE = 128
LEAK = 0.1
MOMENTUM = 0.9
WARM_UP_STEPS = 20
DIVERGED_LOSS = 100 * math.log(CLASSES)  # guessing scores log(CLASSES)


class Clusters:
    """An endless data set. Each class is many overlapping clusters, so no linear model separates them."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._centres = random.normal(scale=0.75, size=(CLASSES * CLUSTERS_PER_CLASS, FEATURES))

    def batch(self) -> tuple[Floats, Labels]:
        clusters = self._random.integers(len(self._centres), size=BATCH_SIZE)
        noise = self._random.normal(scale=0.65, size=(BATCH_SIZE, FEATURES))
        return self._centres[clusters] + noise, clusters % CLASSES


class Network:
    """A perceptron with leaky ReLU layers and a softmax output, trained by gradient descent with momentum."""

    def __init__(self, random: np.random.Generator) -> None:
        self._weights = [
            random.normal(scale=math.sqrt(1 / rows), size=(rows, cols)) for rows, cols in pairwise(LAYER_SIZES)
        ]
        self._biases = [np.zeros(size) for size in LAYER_SIZES[1:]]
        self._weight_velocities = [np.zeros_like(weights) for weights in self._weights]
        self._bias_velocities = [np.zeros_like(biases) for biases in self._biases]

    def learn(self, inputs: Floats, labels: Labels, rate: float) -> tuple[float, float]:
        """Take one step, and return the batch's loss and accuracy from before it."""
        activations = [inputs]
        for weights, biases in zip(self._weights[:-1], self._biases[:-1], strict=True):
            sums = activations[-1] @ weights + biases
            activations.append(np.maximum(sums, LEAK * sums))
        logits = activations[-1] @ self._weights[-1] + self._biases[-1]
        logits -= logits.max(axis=1, keepdims=True)
        log_probabilities = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        targets = np.eye(CLASSES)[labels]

        gradient = (np.exp(log_probabilities) - targets) / len(labels)
        for layer in reversed(range(len(self._weights))):
            self._weight_velocities[layer] = MOMENTUM * self._weight_velocities[layer] + activations[layer].T @ gradient
            self._bias_velocities[layer] = MOMENTUM * self._bias_velocities[layer] + gradient.sum(axis=0)
            gradient = (gradient @ self._weights[layer].T) * np.where(activations[layer] > 0, 1, LEAK)
            self._weights[layer] -= rate * self._weight_velocities[layer]
            self._biases[layer] -= rate * self._bias_velocities[layer]

        loss = -(log_probabilities * targets).sum(axis=1).mean()
        return float(loss), float((logits.argmax(axis=1) == labels).mean())


class Scalars:
    """The run `train` in a logs directory, flushed about once a second. With no directory it keeps nothing."""

    def __init__(self, logdir: str | None) -> None:
        self._writer = None
        self._flushed = 0.0
        if logdir:
            from tensorboard.summary import Writer  # slow to import, and only needed here

            run = Path(logdir, "train")
            try:
                run.mkdir(parents=True, exist_ok=True)
                self._writer = Writer(str(run))
            except OSError as error:
                sys.exit(f"Cannot write to {run}: {error.strerror}. Give --logdir a folder on a writable volume.")

    def add(self, step: int, **values: float) -> None:
        if self._writer is None:
            return
        for tag, value in values.items():
            self._writer.add_scalar(tag, value, step)
        if time.monotonic() - self._flushed >= 1:
            self._writer.flush()
            self._flushed = time.monotonic()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--logdir", default=os.environ.get("TENSORBOARD_LOG_DIR"), help="where event files go")
    parser.add_argument("--steps", type=int, default=2400, help="batches to learn from")
    parser.add_argument("--step-seconds", type=float, default=0.25, help="pause after each step")
    parser.add_argument("--lr", type=float, default=0.02, help="learning rate")
    parser.add_argument("--seed", type=int, default=0, help="seed of the data and the first weights")
    options = parser.parse_args()
    for flag, value, least in (
        ("--steps", options.steps, 1),
        ("--step-seconds", options.step_seconds, 0),
        ("--lr", options.lr, 0),
        ("--seed", options.seed, 0),
    ):
        if not least <= value < math.inf:
            parser.error(f"{flag} must be a number from {least} up")
    return options


def train(options: argparse.Namespace, scalars: Scalars) -> None:
    random = np.random.default_rng(options.seed)
    data, network = Clusters(random), Network(random)
    for step in range(1, options.steps + 1):
        loss, accuracy = network.learn(*data.batch(), rate=options.lr * min(1, step / WARM_UP_STEPS))
        if not loss < DIVERGED_LOSS:
            sys.exit(f"Training diverged at step {step}: the loss is {loss:.4g}. Try a --lr below {options.lr:g}.")
        scalars.add(step, loss=loss, accuracy=accuracy)
        if step in (1, options.steps) or step % 10 == 0:
            print(f"step {step}/{options.steps}  loss {loss:.4f}  accuracy {accuracy:.3f}", flush=True)
        time.sleep(options.step_seconds)


def main() -> None:
    # As a container's first process, it would ignore a signal that it does not handle.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    options = parse_options()
    scalars = Scalars(options.logdir)
    try:
        train(options, scalars)
    finally:
        scalars.close()


if __name__ == "__main__":
    main()
