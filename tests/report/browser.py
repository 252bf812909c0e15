"""Headless Chromium, driven over its own pipe so that no port is opened and no package needed."""

import base64
import json
import os
import signal
import subprocess
from contextlib import contextmanager

QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=BackForwardCache",
    "--remote-debugging-pipe",
]


class Tab:
    def __init__(self, commands, replies):
        self._commands, self._replies = commands, replies
        self._unread, self._sent, self._session = b"", 0, None
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self._session = attached["sessionId"]
        self.call("Page.enable")
        self.call("Network.enable")

    def call(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params}
        if self._session:
            message["sessionId"] = self._session
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = os.read(self._replies, 1 << 20)
            assert chunk, "Chromium has exited"
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def open(self, path, *, width, scheme="light", media="", height=900):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", media=media, features=features)
        self._go("Page.navigate", url=path.as_uri())

    def back(self):
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self._go("Page.navigateToHistoryEntry", entryId=entry["id"])
        timer = "new Promise(done => setTimeout(() => setTimeout(done)))"
        self.call("Runtime.evaluate", expression=timer, awaitPromise=True)

    def _go(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self._receive()

    @property
    def requests(self):
        sent = (e for e in self.events if e["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, *keys):
        """Each is a character, "Enter" or "Tab"."""
        for key in keys:
            code, text = {"Enter": (13, "\r"), "Tab": (9, "")}.get(key, (0, key))
            event = {"key": key, "windowsVirtualKeyCode": code}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def tap(self, selector, times=1):
        x, y = self.value(
            f"""{{ const target = document.querySelector({json.dumps(selector)});
            target.scrollIntoView({{block: "center"}});
            const box = target.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2] }}"""
        )
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
                self.call("Input.dispatchMouseEvent", **event)

    def pdf(self):
        printed = self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)
        return base64.b64decode(printed["data"])

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])


@contextmanager
def chromium(program, profile):
    import fcntl

    (its_in, commands), (replies, its_out) = os.pipe(), os.pipe()

    def on_descriptors_three_and_four():
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (its_in, its_out)]
        for descriptor, end in enumerate(ends, 3):
            os.dup2(end, descriptor)

    # Chromium will not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    process = subprocess.Popen(
        [program, *QUIET, *as_root, f"--user-data-dir={profile}", "about:blank"],
        preexec_fn=on_descriptors_three_and_four,
        close_fds=False,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    os.close(its_in)
    os.close(its_out)
    try:
        yield Tab(commands, replies)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(commands)
        os.close(replies)
