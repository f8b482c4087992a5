"""Serves a folder, and looks at a page in a real browser."""

import contextlib
import functools
import html
import http.server
import json
import re
import threading
import urllib.parse

from support import need_program, run, write


@contextlib.contextmanager
def serving(folder):
    """Over HTTP on loopback. Yields the address, and the list of the paths that are asked for."""
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def in_browser(page, script, scratch):
    """What a function's body returns, given the loaded `page`. A frame lets it in, whatever the page allows."""
    need_program("chromium")
    run_it = f"document.body.textContent = encodeURIComponent(JSON.stringify((page => {{{script}}})(this.contentDocument)))"
    write(
        scratch,
        {
            "probe.html": f'<iframe src="{html.escape(page)}" width="1000" onload="{html.escape(run_it)}"></iframe>'
        },
    )
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--disable-background-networking",
    ]
    dump = run(
        "chromium",
        *flags,
        f"--user-data-dir={scratch}/profile",
        "--dump-dom",
        (scratch / "probe.html").as_uri(),
    )
    return json.loads(urllib.parse.unquote(re.search(r"<body>(.*)</body>", dump, re.S)[1]))
