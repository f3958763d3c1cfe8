"""A small client for one group of the demo's API server, for the programs that run on its node."""

import json
import logging
import ssl
import urllib.error
import urllib.request
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

Object = dict[str, Any]

log = logging.getLogger("kubeapi")


class Api:
    def __init__(self, pki: Path, group: str = "api/v1") -> None:
        self._root = f"https://127.0.0.1:6443/{group}"
        self._tls = ssl.create_default_context(cafile=pki / "ca.crt")
        self._tls.load_cert_chain(pki / "node.crt", pki / "node.key")

    def call(self, method: str, path: str, body: Object | None = None) -> Object | None:
        """Return the answer, or None if the object is gone or was there already."""
        data = None if body is None else json.dumps(body).encode()
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = urllib.request.Request(f"{self._root}/{path}", data, {"Content-Type": content_type}, method=method)
        try:
            with urllib.request.urlopen(request, context=self._tls, timeout=30) as reply:
                answer: Object = json.load(reply)
                return answer
        except urllib.error.HTTPError as error:
            if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):
                return None
            raise

    def watch(self, resource: str) -> Iterator[Object]:
        """Yield every object that exists, then each one that is added or changed."""
        # With no version, the server waits for its cache to reach etcd's, of which Debian's etcd cannot tell it.
        url = f"{self._root}/{resource}?watch=true&resourceVersion=0"
        with urllib.request.urlopen(url, context=self._tls) as stream:
            for line in stream:
                event = json.loads(line)
                if event["type"] in ("ADDED", "MODIFIED"):
                    yield event["object"]
                elif event["type"] == "ERROR":
                    log.warning("%s: %s", resource, event["object"]["message"])
