"""Local servers and a browser, for the tests and the benchmark."""

import contextlib
import functools
import http.server
import shutil
import socket
import threading
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import Error

PREFIX = "/atlas/"
READY = "html[data-opsatlas=ready]"
"""Matches once a page's widgets have started."""


class Handler(http.server.SimpleHTTPRequestHandler):
    """Serves a site under a prefix, with its 404 page, as GitHub Pages does."""

    def translate_path(self, path):
        inside = "/" + path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/outside"
        return super().translate_path(inside)

    def send_error(self, code, *_):
        self.send_response(code)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def log_message(self, *_):
        pass


class Server(http.server.ThreadingHTTPServer):
    # A page asks for many modules at once, and a connection that finds no room waits for seconds.
    request_queue_size = 128


@contextlib.contextmanager
def static_site(folder):
    handler = functools.partial(Handler, directory=folder)
    with Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()


def launch_chromium(playwright):
    """One from PATH, else Playwright's own, else None."""
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with contextlib.suppress(Error):
        return playwright.chromium.launch(executable_path=next(on_path, None))
    return None


def launch_firefox(playwright):
    """The system's own Firefox, driven through WebDriver BiDi; None if there is none."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    return path and playwright.firefox.launch(channel="moz-firefox", executable_path=path)


def free_address():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{free.getsockname()[1]}"


def fetch(url):
    """The page, or nothing while the server is not up."""
    with contextlib.suppress(OSError), urllib.request.urlopen(url, timeout=60) as response:
        return response.read().decode()
    return ""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if condition():
            return True
        time.sleep(0.05)
    return False
