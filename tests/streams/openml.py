"""A stand-in for openml.org on loopback. The real scikit-learn talks to it.

It gives the replies that are recorded in scikit-learn's own package.
"""

import gzip
import hashlib
import http.client
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from unittest.mock import patch

RECORDED = {
    file.name: file
    for folder in (files("sklearn") / "datasets/tests/data/openml").iterdir()
    if folder.name.startswith("id_")
    for file in folder.iterdir()
}
_SHORT = {
    "json-data-list": "jdl",
    "json-data-features": "jdf",
    "json-data-qualities": "jdq",
    "json-data": "jd",
    "data_name": "dn",
    "download": "dl",
    "limit": "l",
    "status": "s",
    "active": "act",
}


def recorded(path):
    path = re.sub(r"(download/\d+)/.*", r"\1", path)
    name = re.sub(r"\W", "-", path.removeprefix("/"))
    for long, short in _SHORT.items():
        name = name.replace(f"-{long}", f"-{short}")
    file = RECORDED.get(name + (".arff.gz" if "download" in path else ".json.gz"))
    return file and gzip.decompress(file.read_bytes())


def made_up(number, arff, kinds):
    """The replies for a sparse set of our own. Its last column is the target."""
    about = {"id": number, "name": "made up", "version": "1", "status": "active"}
    about |= {"format": "Sparse_ARFF", "description": ""}
    about["url"] = f"https://www.openml.org/data/v1/download/{number}/made.arff"
    about["md5_checksum"] = hashlib.md5(arff).hexdigest()
    plain = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    columns = [
        {"index": str(n), "name": name, "data_type": kind, **plain}
        | {"is_target": str(n == len(kinds) - 1).lower()}
        for n, (name, kind) in enumerate(kinds.items())
    ]
    return {
        f"/api/v1/json/data/{number}": json.dumps({"data_set_description": about}).encode(),
        f"/api/v1/json/data/features/{number}": json.dumps(
            {"data_features": {"feature": columns}}
        ).encode(),
        f"/data/v1/download/{number}/made.arff": arff,
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.asked.append(self.path)
        if site.mood == "stall":
            site.closing.wait()
            return
        body = site.replies.get(self.path) or recorded(self.path)
        status = 200 if body else 412
        if site.mood in ("503", "login"):
            status, body = 503 if site.mood == "503" else 200, b"<html>Please log in</html>"
        body = body or b"{}"
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if site.mood == "stall in the data" and "download" in self.path:
            self.wfile.write(body[:100])
            site.closing.wait()
        else:
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def standing_in():
    """Every HTTPS connection of this process goes to the stand-in, which is yielded."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    site.mood, site.asked, site.replies, site.closing = "", [], {}, threading.Event()
    threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()

    def connection(host, timeout, **options):
        return http.client.HTTPConnection("127.0.0.1", site.server_port, timeout)

    connection.debuglevel, connection._http_vsn = 0, 11
    with (
        patch("http.client.HTTPSConnection", connection),
        patch("urllib.request.getproxies", dict),
        patch("urllib.request._opener", None),  # one made earlier has the proxies of that time
        patch("sklearn.datasets._openml.time"),  # no pause between two tries
    ):
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()
            site.server_close()
