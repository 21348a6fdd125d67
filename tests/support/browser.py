"""Small drivers for headless Chromium, over the DevTools protocol, and Firefox, over WebDriver BiDi."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from string import ascii_lowercase

from websockets.sync.client import connect

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
)
KEYS = {  # each one's code for Chromium, and for WebDriver
    " ": (32, " "),
    "Escape": (27, "\ue00c"),
    "End": (35, "\ue010"),
    "Home": (36, "\ue011"),
    "ArrowLeft": (37, "\ue012"),
    "ArrowUp": (38, "\ue013"),
    "ArrowRight": (39, "\ue014"),
    "ArrowDown": (40, "\ue015"),
    **{letter: (ord(letter.upper()), letter) for letter in ascii_lowercase},
}
PATIENCE_SECONDS = 60

# Chromium wants its pipes on descriptors 3 and 4, where subprocess cannot put them.
LAUNCHER = """
import os, sys
os.dup2(0, 3), os.dup2(1, 4), os.dup2(2, 1)
os.execv(sys.argv[1], sys.argv[1:])
"""


def address_of(page):
    return page if isinstance(page, str) else page.as_uri()


class Browser:
    """One tab. `events` holds what it has reported since the page was opened."""

    @classmethod
    def find(cls):
        return next(filter(None, map(shutil.which, cls.NAMES)), None)

    def __enter__(self):
        with ExitStack() as self._stack:
            self._stack.enter_context(self._process)
            self._stack.callback(self._process.terminate)
            self._connect()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def call(self, method, **params):
        self._calls += 1
        self._send({"id": self._calls, "method": method, "params": params})
        while (message := self._receive()).get("id") != self._calls:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def complaints(self):
        """Script errors, dialogs, and whatever the page's security policy blocked."""
        return [event for event in self.events if event.get("method") in self.COMPLAINTS]

    def read(self, selector, member="textContent"):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).{member}")

    def box(self, selector):
        return self.read(selector, "getBoundingClientRect().toJSON()")

    def click(self, selector):
        box = self.box(selector)
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def wait_until(self, condition):
        self.evaluate(f"new Promise((done) => setInterval(() => ({condition}) && done(true), 5))")


class Chromium(Browser):
    NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    COMPLAINTS = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")

    def __init__(self, program, folder):
        flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium will not start as root with its sandbox
        self._log = folder / "chromium.log"
        with self._log.open("wb") as log:
            command = [sys.executable, "-c", LAUNCHER, program, *flags, "about:blank"]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )
        self._unread, self._calls, self._session, self.events = b"", 0, {}, []

    def _connect(self):
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def _send(self, request):
        self._process.stdin.write(json.dumps(request | self._session).encode() + b"\0")
        self._process.stdin.flush()

    def _receive(self):
        while b"\0" not in self._unread:
            ready = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)[0]
            chunk = ready and os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, f"Chromium did not answer:\n{self._log.read_text(errors='replace')[-2000:]}"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def open(self, page, width=1000, height=800, scheme="light"):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._load("Page.navigate", url=address_of(page))

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self._receive())

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEYS[key][0])

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


class Firefox(Browser):
    NAMES = ("firefox-esr", "firefox")
    COMPLAINTS = ("log.entryAdded", "browsingContext.userPromptOpened")

    def __init__(self, program, folder):
        self._log = folder / "firefox.log"
        (folder / "profile").mkdir()
        command = [program, "--headless", "--no-remote", "--profile", folder / "profile"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [*command, "--remote-debugging-port=0"],
                stdout=log,
                stderr=log,
                env=os.environ | {"HOME": str(folder)},
            )
        self._calls, self.events = 0, []

    def _connect(self):
        self._socket = self._stack.enter_context(
            connect(f"{self._address()}/session", max_size=None, proxy=None)
        )
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=self.COMPLAINTS)
        self._tab = {"context": self.call("browsingContext.create", type="tab")["context"]}

    def _address(self):
        """It picks a free port on the loopback interface, and says which."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (
            found := re.search(r"listening on (ws://\S+)\n", log := self._log.read_text(errors="replace"))
        ):
            assert time.monotonic() < deadline and self._process.poll() is None, (
                f"Firefox did not start:\n{log}"
            )
            time.sleep(0.05)
        return found[1]

    def _send(self, request):
        self._socket.send(json.dumps(request))

    def _receive(self):
        return json.loads(self._socket.recv(PATIENCE_SECONDS))

    def open(self, page, width=1000, height=800):
        self.call("browsingContext.setViewport", **self._tab, viewport={"width": width, "height": height})
        self.events.clear()
        self.call("browsingContext.navigate", **self._tab, url=address_of(page), wait="complete")

    def reload(self):
        self.call("browsingContext.reload", **self._tab, wait="complete")

    def evaluate(self, expression):
        as_json = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        answer = self.call("script.evaluate", expression=as_json, target=self._tab, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, key):
        self._act("key", [{"type": kind, "value": KEYS[key][1]} for kind in ("keyDown", "keyUp")])

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def _act(self, device, actions):
        self.call(
            "input.performActions", **self._tab, actions=[{"type": device, "id": device, "actions": actions}]
        )
