"""Prints two days of kube-state-metrics and DCGM, in OpenMetrics, for promtool to backfill. usage: history.py START

Nothing is scraped from hour 10 to hour 14. prometheustest.cpp has the figures that these pods must give.
"""

import sys
from collections.abc import Iterator

START = int(sys.argv[1])
HOUR = 3600
# The name, the GPUs, and the hours at which it starts, ends and is deleted. Only the first has a completion time.
PODS = [("finishes", 2, 1, 40, 45), ("evicted", 1, 2, 6, 47), ("vanishes", 4, 20, 30, 30)]


def samples_at(hour: float) -> Iterator[tuple[str, str, float]]:
    yield "kube_node_info", 'node="gone"', 1
    yield "kube_node_labels", 'node="gone",label_nvidia_com_gpu_product="Tesla-T4"', 1
    for name, gpus, start, end, deletion in PODS:
        if not start <= hour < deletion:
            continue
        pod = f'namespace="past",pod="{name}",uid="uid-{name}"'
        request = 'container="main",node="gone",resource="nvidia_com_gpu"'
        yield "kube_pod_container_resource_requests", f"{pod},{request}", gpus
        yield "kube_pod_start_time", pod, START + start * HOUR
        yield "kube_pod_status_phase", f'{pod},phase="Failed"', int(hour >= end)
        if name == "finishes" and hour >= end:
            yield "kube_pod_completion_time", pod, START + end * HOUR
        for index in range(gpus if name == "finishes" and hour < end else 0):
            holder = f'exported_namespace="past",exported_pod="{name}",namespace="gpu-operator",pod="dcgm-exporter-a"'
            use = 0 if index == 1 and hour >= 24 else 90
            yield "DCGM_FI_DEV_GPU_UTIL", f'gpu="{index}",UUID="GPU-{index}",{holder}', use


for minute in range(48 * 60):
    for metric, labels, value in () if 10 * 60 < minute < 14 * 60 else samples_at(minute / 60):
        print(f"{metric}{{{labels}}} {value} {START + minute * 60}")
print("# EOF")
