"""Give the work that was running when the cluster stopped a new start, before any controller can call it failed."""

import argparse
import logging
import urllib.error
from datetime import UTC, datetime, timedelta
from pathlib import Path

from kubeapi import Api, Object

NODE = "gpu-node-1"
JOB_FINALIZER = "batch.kubernetes.io/job-tracking"
STOPPED = "The demo cluster was stopped."

log = logging.getLogger("resume")


def path_of(resource: str, item: Object) -> str:
    return f"namespaces/{item['metadata']['namespace']}/{resource}/{item['metadata']['name']}"


def items_of(listing: Object | None) -> list[Object]:
    return listing["items"] if listing else []


def extend_time_limit(batch: Api, job: Object, pause: timedelta) -> None:
    """The time for which the cluster was down does not count toward a job's limit."""
    spec, status = job["spec"], job["status"]
    has_ended = any(each["type"] != "Suspended" and each["status"] == "True" for each in status.get("conditions", []))
    if "activeDeadlineSeconds" not in spec or "startTime" not in status or spec.get("suspend") or has_ended:
        return
    path = path_of("jobs", job)
    start = min(datetime.fromisoformat(status["startTime"]) + pause, datetime.now(UTC))
    # The server lets the start change only while the job is suspended.
    batch.call("PATCH", path, {"spec": {"suspend": True}})
    try:
        batch.call("PATCH", f"{path}/status", {"status": {"startTime": start.isoformat(timespec="seconds")}})
    finally:
        batch.call("PATCH", path, {"spec": {"suspend": False}})


def may_fail_on_disruption(job: Object) -> bool:
    """A FailJob rule judges even the pods that are not counted, unless an earlier rule takes a disrupted pod."""
    for rule in job["spec"].get("podFailurePolicy", {}).get("rules", []):
        if rule["action"] == "FailJob":
            return True
        if any(each["type"] == "DisruptionTarget" for each in rule.get("onPodConditions") or []):
            return False
    return False


def retire(core: Api, pod: Object, job: Object | None) -> None:
    """End a pod as a node's shutdown would, keeping its log. Without its finalizer, its Job does not count it."""
    path = path_of("pods", pod)
    others = [each for each in pod["metadata"].get("finalizers", []) if each != JOB_FINALIZER]
    core.call("PATCH", path, {"metadata": {"finalizers": others}})
    if job and may_fail_on_disruption(job):
        core.call("DELETE", f"{path}?gracePeriodSeconds=0")
        return
    disruption = {"type": "DisruptionTarget", "status": "True", "reason": "TerminationByKubelet", "message": STOPPED}
    conditions = [each for each in pod["status"].get("conditions", []) if each["type"] != "DisruptionTarget"]
    status = {"phase": "Failed", "reason": "Terminated", "message": STOPPED, "conditions": [*conditions, disruption]}
    core.call("PATCH", f"{path}/status", {"status": status})


def add_successor(core: Api, pod: Object) -> None:
    """It is bound to the node already, so that a job which was waiting cannot take its GPUs first."""
    old = pod["metadata"]
    metadata = {key: old[key] for key in ("labels", "annotations", "ownerReferences", "finalizers") if key in old}
    metadata["generateName"] = old.get("generateName", old["name"] + "-")
    spec = {key: value for key, value in pod["spec"].items() if key != "ephemeralContainers"}
    try:
        core.call("POST", f"namespaces/{old['namespace']}/pods", {"metadata": metadata, "spec": spec})
    except urllib.error.HTTPError as error:
        # A quota may still count the old pod. The Job's controller tries again once it does not.
        log.warning("%s has no successor yet: %s", old["name"], error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pki", type=Path, help="the folder of the cluster's certificates")
    pki = parser.parse_args().pki
    core, batch, leases = Api(pki), Api(pki, "apis/batch/v1"), Api(pki, "apis/coordination.k8s.io/v1")

    lease_path = f"namespaces/kube-node-lease/leases/{NODE}"
    jobs = {job["metadata"]["uid"]: job for job in items_of(batch.call("GET", "jobs"))}
    if lease := leases.call("GET", lease_path):
        pause = datetime.now(UTC) - datetime.fromisoformat(lease["spec"]["renewTime"])
        leases.call("DELETE", lease_path)
        for each in jobs.values():
            extend_time_limit(batch, each, max(pause, timedelta()))

    unfinished = f"spec.nodeName={NODE},status.phase!=Succeeded,status.phase!=Failed"
    for pod in items_of(core.call("GET", f"pods?fieldSelector={unfinished}")):
        owners = [each["uid"] for each in pod["metadata"].get("ownerReferences", [])]
        job = next((jobs[uid] for uid in owners if uid in jobs), None)
        # The kubelet starts the others again by itself.
        if (job or pod["spec"]["restartPolicy"] == "Never") and "deletionTimestamp" not in pod["metadata"]:
            retire(core, pod, job)
            add_successor(core, pod)

    # Until the kubelet reports, the node would still read as ready.
    core.call("PATCH", f"nodes/{NODE}/status", {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})


if __name__ == "__main__":
    main()
