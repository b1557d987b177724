"""A registry on loopback that serves what the ordinary clients downloaded, for checking and timing `licit fetch`."""

import base64
import functools
import hashlib
import json
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit


class Registry:
    """Serves a folder, and counts the requests."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.requests: list[str] = []
        requests = self.requests

        class Handler(SimpleHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def log_message(self, format: str, *arguments: Any) -> None:
                requests.append(self.path)

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        server = Server(("127.0.0.1", 0), functools.partial(Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def add(self, source: Path, path: str) -> None:
        target = self.folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)

    def add_npm(self, releases: set[str], cache: Path) -> None:
        subprocess.run(["npm", "cache", "add", "--silent", "--cache", cache, *sorted(releases)], check=True)
        for bucket in (cache / "_cacache/index-v5").glob("*/*/*"):
            record = json.loads(bucket.read_text().splitlines()[-1].split("\t")[1])
            path = unquote(urlsplit(record["key"].split("request-cache:")[-1]).path)
            if path.endswith(".tgz") and record["integrity"]:
                algorithm, encoded = record["integrity"].split()[0].split("-", 1)
                digest = base64.b64decode(encoded).hex()
                self.add(
                    cache / "_cacache/content-v2" / algorithm / digest[:2] / digest[2:4] / digest[4:], f"npm{path}"
                )

    def add_python(self, releases: set[str], downloads: Path) -> None:
        # One install can hold only one version of a name.
        pending = sorted(releases)
        while pending:
            batch = {release.split("==")[0]: release for release in pending}.values()
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
            subprocess.run([*pip, "--only-binary", ":all:", "--dest", downloads, *batch], check=True)
            pending = [release for release in pending if release not in batch]
        pages: dict[str, str] = {}
        for wheel in downloads.iterdir():
            name = wheel.name.split("-")[0].lower().replace("_", "-")
            self.add(wheel, f"pypi/{name}/{wheel.name}")
            link = f'<a href="{wheel.name}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}">{wheel.name}</a>'
            pages[name] = pages.get(name, "") + link
        for name, page in pages.items():
            (self.folder / "pypi" / name / "index.html").write_text(page)

    def add_caches(self, caches: Path) -> None:
        """Cargo, Go and Maven keep every file that they download."""
        for archive in caches.glob("cargo/registry/cache/*/*.crate"):
            self.add(archive, f"cargo/{archive.name}")
        (self.folder / "cargo/config.json").write_text(json.dumps({"dl": self.url + "/cargo/{crate}-{version}.crate"}))
        (self.folder / "go").symlink_to(caches / "go/cache/download")
        (self.folder / "maven").symlink_to(caches / "maven")
        # Maven keeps each repository's list of versions under a name of its own.
        for listing in (caches / "maven").rglob("maven-metadata-central.xml"):
            shutil.copyfile(listing, listing.with_name("maven-metadata.xml"))

    def home(self, folder: Path) -> dict[str, str]:
        """Writes the mirror settings, and returns an environment in which no other host can be reached."""
        settings = {
            ".npmrc": f"registry={self.url}/npm/",
            ".yarnrc.yml": f"npmRegistryServer: {self.url}/npm",
            ".cargo/config.toml": f'source.crates-io.replace-with = "near"\nsource.near.registry = "sparse+{self.url}/cargo/"',
            ".config/pip/pip.conf": f"[global]\nindex-url = {self.url}/pypi",
            ".config/go/env": f"GOPROXY={self.url}/go",
            ".m2/settings.xml": "<settings><mirrors><mirror><id>near</id><mirrorOf>*</mirrorOf>"
            f"<url>{self.url}/maven</url></mirror></mirrors></settings>",
        }
        for path, text in settings.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text + "\n")
        return {"HOME": str(folder), "https_proxy": "http://127.0.0.1:1", "no_proxy": "127.0.0.1"}
