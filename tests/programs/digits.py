"""Stands in for a distributed TensorFlow program: finds its peers through TF_CONFIG, then trains."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

config = json.loads(os.environ["TF_CONFIG"])
role, index = config["task"]["type"], config["task"]["index"]
own_host, own_port = config["cluster"][role][index].split(":")
assert own_host.split(".")[0] == socket.gethostname()
print(os.environ["TF_CONFIG"])
server = socket.create_server(("", int(own_port)))
if role == "ps":
    time.sleep(3600)

host, port = config["cluster"]["ps"][0].split(":")
while True:
    try:
        socket.create_connection((host, int(port)), timeout=2).close()
        break
    except OSError:
        time.sleep(0.3)

log_dir = sys.argv[1].removeprefix("--log_dir=")
training = ["/opt/demo/train.py", "--logdir", f"{log_dir}/worker-{index}", "--steps", "40", "--step-seconds", "0"]
subprocess.run([sys.executable, *training], check=True, stdout=subprocess.DEVNULL)
while not Path(__file__).with_name("finish").exists():
    time.sleep(0.2)
