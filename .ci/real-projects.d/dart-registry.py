"""Serves the packages in a folder as a pub repository on loopback, and writes its port to a file there."""

import hashlib
import json
import ssl
import sys
import tarfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

folder = Path(sys.argv[1])


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments):
        super().__init__(*arguments, directory=folder / "served")

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")
server.socket = tls.wrap_socket(server.socket, server_side=True)
(folder / "served/api/packages").mkdir(parents=True)
for package in (folder / "source").iterdir():
    archive = folder / f"served/{package.name}.tar.gz"
    with tarfile.open(archive, "w:gz") as packed:
        for file in package.iterdir():
            packed.add(file, file.name)
    release = {
        "version": "1.0.0",
        "pubspec": json.loads((package / "pubspec.yaml").read_text()),
        "archive_url": f"https://localhost:{server.server_port}/{archive.name}",
        "archive_sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
    }
    listing = {"name": package.name, "latest": release, "versions": [release]}
    (folder / "served/api/packages" / package.name).write_text(json.dumps(listing))
(folder / "port").write_text(str(server.server_port))
server.serve_forever()
