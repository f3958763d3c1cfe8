"""Points a controller's webhook configurations, read as JSON from standard input, at its port on the node's loopback.

usage: webhooks.py NAME PORT CERTIFICATE PATTERN      keeps the webhooks whose names match PATTERN
"""

import base64
import json
import re
import sys
from pathlib import Path

name, port, certificate, pattern = sys.argv[1:]
configurations = json.loads("[" + sys.stdin.read().replace("\n}\n{", "\n},{") + "]")
for configuration in configurations:
    configuration["metadata"] = {"name": name}
    configuration["webhooks"] = [hook for hook in configuration["webhooks"] if re.search(pattern, hook["name"])]
    for hook in configuration["webhooks"]:
        hook["clientConfig"] = {
            "url": f"https://127.0.0.1:{port}{hook['clientConfig']['service']['path']}",
            "caBundle": base64.b64encode(Path(certificate).read_bytes()).decode(),
        }
json.dump({"apiVersion": "v1", "kind": "List", "items": configurations}, sys.stdout)
