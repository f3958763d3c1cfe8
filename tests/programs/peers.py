"""Finds its peers as PyTorch or TensorFlow would, from nothing but the variables. All greet the first one."""

import json
import os
import socket
import time

if "TF_CONFIG" in os.environ:
    config = json.loads(os.environ["TF_CONFIG"])
    me = f"{config['task']['type']} {config['task']['index']}"
    is_first = me == "worker 0"
    host, port = config["cluster"]["worker"][0].split(":")
    size = sum(len(hosts) for hosts in config["cluster"].values())
else:
    me = f"rank {os.environ['RANK']}"
    is_first = me == "rank 0"
    host, port = os.environ["MASTER_ADDR"], os.environ["MASTER_PORT"]
    size = int(os.environ["WORLD_SIZE"])

if is_first:
    server = socket.create_server(("", int(port)))
    greetings = sorted(server.accept()[0].makefile().read() for _ in range(size - 1))
    print("heard from", ", ".join(greetings))
else:
    while True:
        try:
            with socket.create_connection((host, int(port)), timeout=5) as connection:
                connection.sendall(me.encode())
            break
        except OSError:
            time.sleep(0.2)
