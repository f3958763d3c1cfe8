"""Serves DCGM exporter's format on port 9400. usage: dcgm.py NAMESPACE BUSY_POD IDLE_POD ABSURD_POD"""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

namespace, busy, idle, absurd = sys.argv[1:]
BLANK = 9223372036854775794

new_labels = f'hostname="exporter",container="main",namespace="{namespace}",pod="%s"'
old_labels = f'Hostname="exporter",container_name="main",pod_namespace="{namespace}",pod_name="%s"'
gpus = [
    (new_labels % busy, {"GPU_UTIL": 93, "FB_USED": 61440, "FB_FREE": 20480, "GPU_TEMP": 71, "XID_ERRORS": 0}),
    (old_labels % idle, {"GPU_UTIL": 0, "FB_USED": 1024, "FB_FREE": 80896, "GPU_TEMP": 33, "XID_ERRORS": 79}),
    (new_labels % absurd, {"GPU_UTIL": BLANK, "FB_USED": -1, "FB_FREE": "NaN", "GPU_TEMP": BLANK}),
]


class Metrics(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        lines = ["# HELP DCGM_FI_DEV_GPU_UTIL GPU utilization (in %).", "# TYPE DCGM_FI_DEV_GPU_UTIL gauge"]
        for index, (labels, figures) in enumerate(gpus):
            for name, value in figures.items():
                lines.append(f'DCGM_FI_DEV_{name}{{gpu="{index}",UUID="GPU-{index}",{labels}}} {value}')
        self.send_response(200)
        self.end_headers()
        self.wfile.write("\n".join([*lines, ""]).encode())


HTTPServer(("", 9400), Metrics).serve_forever()
