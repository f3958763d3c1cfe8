"""Three spirals, and a network with one hidden layer that learns to tell them apart."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]
Weights = dict[str, Floats]

ARMS = 3
HIDDEN = 48


def spirals(random: np.random.Generator, count: int) -> tuple[Floats, Labels]:
    labels = random.integers(ARMS, size=count)
    radius = random.uniform(0.1, 1, size=count)
    angle = 2 * np.pi * labels / ARMS + 5 * radius + random.normal(scale=0.3, size=count)
    return 3 * np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), labels


def new_weights(random: np.random.Generator) -> Weights:
    return {
        "hidden": random.normal(size=(2, HIDDEN)),
        "bias": random.normal(size=HIDDEN),
        "output": np.zeros((HIDDEN, ARMS)),
    }


def evaluate(weights: Weights, points: Floats, labels: Labels) -> tuple[float, float, Weights]:
    """Return the loss, the accuracy and the loss's gradient."""
    hidden = np.tanh(points @ weights["hidden"] + weights["bias"])
    logits = hidden @ weights["output"]
    logits -= logits.max(axis=1, keepdims=True)
    log_chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    targets = np.eye(ARMS)[labels]
    error = (np.exp(log_chances) - targets) / len(labels)
    back = error @ weights["output"].T * (1 - hidden**2)
    gradient = {"hidden": points.T @ back, "bias": back.sum(axis=0), "output": hidden.T @ error}
    loss = -(log_chances * targets).sum(axis=1).mean()
    return float(loss), float((logits.argmax(axis=1) == labels).mean()), gradient
