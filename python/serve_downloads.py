"""Usage: serve_downloads.py FOLDER. Starts a proxy that has only a recipe's downloads, and prints its address.

FOLDER holds `files.json`, which gives the file for each address, and `proxy.pem`, a key and a certificate
for their hosts. What else the build asks for is refused, and listed in `refused` there. The proxy connects
to nothing, and ends with the job.
"""

from __future__ import annotations

import json
import os
import shutil
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

FOLDER = Path(sys.argv[1])
FILES = {unquote(address): file for address, file in json.loads((FOLDER / "files.json").read_bytes()).items()}


class Proxy(BaseHTTPRequestHandler):
    origin = ""  # Inside a tunnel, a request has only a path.

    def do_CONNECT(self) -> None:
        self.origin = "https://" + (self.path[:-4] if self.path.endswith(":443") else self.path)
        if not any(address.startswith(self.origin + "/") for address in FILES):
            self.refuse(self.origin)
            return
        self.send_response(200)
        self.end_headers()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(FOLDER / "proxy.pem")
        self.request = context.wrap_socket(self.connection, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self) -> None:
        file = FILES.get(unquote(self.origin + self.path))
        if file is None:
            self.refuse(self.origin + self.path)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(os.path.getsize(file)))
        self.end_headers()
        if self.command == "GET":
            with open(file, "rb") as content:
                shutil.copyfileobj(content, self.wfile)

    def do_HEAD(self) -> None:
        self.do_GET()

    def refuse(self, address: str) -> None:
        with (FOLDER / "refused").open("a", encoding="utf-8") as refused:
            refused.write(address + "\n")
        self.send_error(403, "Not in the recipe's downloads")


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    if os.fork() == 0:
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        server.serve_forever()
