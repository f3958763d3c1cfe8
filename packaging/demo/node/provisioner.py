"""Give each claim of the demo's storage classes a folder as its volume, and delete released ones."""

import argparse
import json
import logging
import shutil
import time
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from threading import Thread

from kubeapi import Api, Object

PROVISIONER = "gpuperch.local/folder"
PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"
HOSTNAME_LABEL = "kubernetes.io/hostname"

log = logging.getLogger("provisioner")


class Provisioner:
    def __init__(self, api: Api, volumes: Path) -> None:
        self._api = api
        self._volumes = volumes

    def provide(self, claim: Object) -> None:
        metadata, spec = claim["metadata"], claim["spec"]
        annotations = metadata.get("annotations", {})
        node_name = annotations.get("volume.kubernetes.io/selected-node")
        is_ours = annotations.get("volume.kubernetes.io/storage-provisioner") == PROVISIONER
        if not is_ours or not node_name or spec.get("volumeName") or "deletionTimestamp" in metadata:
            return
        node = self._api.call("GET", f"nodes/{node_name}")
        if node is None:
            return
        hostname = node["metadata"].get("labels", {}).get(HOSTNAME_LABEL, node_name)
        on_node = {"matchExpressions": [{"key": HOSTNAME_LABEL, "operator": "In", "values": [hostname]}]}

        folder = self._volumes / f"pvc-{metadata['uid']}"
        folder.mkdir(exist_ok=True)
        folder.chmod(0o777)
        volume = {
            "metadata": {"name": folder.name, "annotations": {PROVISIONED_BY: PROVISIONER}},
            "spec": {
                "accessModes": spec["accessModes"],
                "capacity": {"storage": spec["resources"]["requests"]["storage"]},
                "claimRef": {key: metadata[key] for key in ("namespace", "name", "uid")},
                "local": {"path": str(folder)},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [on_node]}},
                "persistentVolumeReclaimPolicy": "Delete",
                "storageClassName": spec["storageClassName"],
            },
        }
        if self._api.call("POST", "persistentvolumes", volume):
            log.info("made %s for %s/%s on %s", folder.name, metadata["namespace"], metadata["name"], node_name)

    def reclaim(self, volume: Object) -> None:
        metadata = volume["metadata"]
        if (
            metadata.get("annotations", {}).get(PROVISIONED_BY) == PROVISIONER
            and volume["status"].get("phase") == "Released"
            and volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
            and "deletionTimestamp" not in metadata
        ):
            shutil.rmtree(self._volumes / metadata["name"], ignore_errors=True)
            self._api.call("DELETE", f"persistentvolumes/{metadata['name']}")
            log.info("deleted %s", metadata["name"])


def follow(api: Api, resource: str, handle: Callable[[Object], None]) -> None:
    """A new watch starts with every existing object, so watching again also retries whatever failed."""
    while True:
        try:
            for item in api.watch(resource):
                handle(item)
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            log.warning("%s: %s", resource, error)
        time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pki", type=Path, help="the folder of the cluster's certificates")
    parser.add_argument("volumes", type=Path, help="the absolute path of the folder to make volumes in")
    folders = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    api = Api(folders.pki)
    provisioner = Provisioner(api, folders.volumes)
    Thread(target=follow, args=(api, "persistentvolumes", provisioner.reclaim), daemon=True).start()
    follow(api, "persistentvolumeclaims", provisioner.provide)


if __name__ == "__main__":
    main()
