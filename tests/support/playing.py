"""`play`'s server on a thread of the test's own process, and a player that talks to it as its page does."""

import http.client
import json
import threading
import time
from contextlib import closing, contextmanager

from fewest._api.play import server_for
from fewest._api.playing.source import Source
from fewest._frontends.puzzle import Variant

PATIENCE_SECONDS = 60
WAITING = "\N{HORIZONTAL ELLIPSIS}"


@contextmanager
def served(puzzle, start=None, levels=None, level=None):
    with server_for(Source(puzzle, lambda _: (start, None, Variant()), levels), level) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Player:
    def __init__(self, server):
        self.host, self.found = server.hosts[0], {}
        self.post("/watch")

    def request(self, method, path, body=None, **headers):
        with closing(http.client.HTTPConnection(self.host, timeout=PATIENCE_SECONDS)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def post(self, path, **asked):
        versions = {name: self.found.get(name) for name in ("version", "boardVersion")}
        status, text = self.request("POST", path, json.dumps(versions | asked), Origin=f"http://{self.host}")
        assert status == 200, text
        self.found |= json.loads(text)
        return self.found

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition(self.found):
            assert time.monotonic() < deadline, self.found
            self.post("/watch")
        return self.found

    def settled(self):
        """Once the position is judged, and a dead one traced to its move."""
        return self.until(lambda found: found["status"] != "searching" and found["verdict"] != "Dead end")

    def facts(self):
        return self.until(lambda found: WAITING not in found["facts"].values())["facts"]

    @property
    def names(self):
        return [move["name"] for move in self.found["board"]["moves"]]

    def move(self, *names):
        for name in names:
            self.post("/act", move=self.names.index(name))
        return self.found
