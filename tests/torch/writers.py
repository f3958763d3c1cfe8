"""Writes event files with a real library, or prints what TensorBoard's own reader finds in a folder.

usage: writers.py torch|tensorboardx|tensorflow|read FOLDER
"""

import json
import math
import sys

VALUES = [0.5, -1e-30, 3e38, math.nan, math.inf, -math.inf, *(math.sin(step) for step in range(3000))]


def write_like_torch(make_writer, folder):
    import numpy as np

    with make_writer(folder) as writer:
        for step, value in enumerate(VALUES):
            writer.add_scalar("train/loss", value, step)
        writer.add_scalar("größe mit Leerzeichen", 7, 2**40)
        writer.add_scalars("both", {"a": 1, "b": 2}, 3)
        writer.add_histogram("weights", np.arange(100.0), 1)
        writer.add_text("notes", "not a scalar", 1)
        writer.add_hparams({"lr": 0.1}, {"hparam/score": 0.9})


def write_with_torch(folder):
    from torch.utils.tensorboard import SummaryWriter

    write_like_torch(SummaryWriter, folder)
    with SummaryWriter(f"{folder}/new-style") as writer:
        for step, value in enumerate(VALUES):
            writer.add_scalar("single", value, step, new_style=True)
            writer.add_scalar("double", value, step, new_style=True, double_precision=True)


def write_with_tensorboardx(folder):
    from tensorboardX import SummaryWriter

    write_like_torch(SummaryWriter, folder)


def write_with_tensorflow(folder):
    import numpy as np
    import tensorflow as tf

    with tf.summary.create_file_writer(folder).as_default():
        for step, value in enumerate(VALUES):
            tf.summary.scalar("loss", value, step)
        tf.summary.text("notes", "not a scalar", 1)
        tf.summary.histogram("weights", np.arange(100.0), 1)
        tf.summary.image("noise", np.random.default_rng(0).random((1, 900, 900, 3)), 1)
        tf.summary.scalar("after the picture", 1, 1)
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    data = np.ones((8, 2)), np.ones(8)
    model.fit(*data, epochs=5, validation_data=data, verbose=0, callbacks=[tf.keras.callbacks.TensorBoard(folder)])


def read(folder):
    from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
    from tensorboard.util.tensor_util import make_ndarray

    files = EventMultiplexer(tensor_size_guidance={"scalars": 0}).AddRunsFromDirectory(folder).Reload()
    points = [
        [run, tag, event.step, event.wall_time, make_ndarray(event.tensor_proto).item()]
        for run, tags in files.PluginRunToTagToContent("scalars").items()
        for tag in tags
        for event in files.Tensors(run, tag)
    ]
    json.dump(points, sys.stdout)


{"torch": write_with_torch, "tensorboardx": write_with_tensorboardx, "tensorflow": write_with_tensorflow, "read": read}[
    sys.argv[1]
](sys.argv[2])
