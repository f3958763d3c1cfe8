"""Write an image archive, as `ctr images import` reads it, to standard output."""

import argparse
import hashlib
import io
import json
import platform
import sys
import tarfile
from pathlib import Path

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def add_document(archive: tarfile.TarFile, name: str, document: object) -> None:
    data = json.dumps(document).encode()
    entry = tarfile.TarInfo(name)
    entry.size = len(data)
    archive.addfile(entry, io.BytesIO(data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("config", type=json.loads, help="Env, Cmd and so on, as JSON")
    parser.add_argument("layers", type=Path, nargs="+", help="tar files, lowest first")
    image = parser.parse_args()

    config = {
        "architecture": ARCHITECTURES[platform.machine()],
        "os": "linux",
        "config": image.config,
        "rootfs": {"type": "layers", "diff_ids": [digest(layer) for layer in image.layers]},
    }
    manifest = {"Config": "config.json", "RepoTags": [image.name], "Layers": [layer.name for layer in image.layers]}
    with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as archive:
        for layer in image.layers:
            archive.add(layer, layer.name)
        add_document(archive, "config.json", config)
        add_document(archive, "manifest.json", [manifest])


if __name__ == "__main__":
    main()
