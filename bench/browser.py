"""Drives headless Chromium over its DevTools pipe, for the dashboard's tests and benchmark."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from rig import PATIENCE_SECONDS, Record, wait_for

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--hide-scrollbars",
]


class Browser:
    """One tab. `complaints` gathers script errors, policy violations and failed requests."""

    def __init__(self) -> None:
        if not CHROMIUM:
            raise RuntimeError("There is no chromium on PATH; install it, or set CHROMIUM.")
        self.complaints: list[str] = []
        self._profile = tempfile.TemporaryDirectory(prefix="chromium-", ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium wants its pipes as descriptors 3 and 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._received = b""
        self._last_id = 0
        self._session: Record = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Log.enable")
        self.call("Runtime.enable")
        self.emulate(1280, 900)

    def close(self) -> None:
        self._process.communicate(timeout=PATIENCE_SECONDS)  # It quits when its pipe closes.
        self._profile.cleanup()

    def call(self, method: str, **parameters: Any) -> Record:
        assert self._process.stdin
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": parameters} | self._session
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != self._last_id:
            if message.get("method") in ("Log.entryAdded", "Runtime.exceptionThrown"):
                self.complaints.append(json.dumps(message["params"]))
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return dict(message["result"])

    def _receive(self) -> Record:
        assert self._process.stdout
        pipe = self._process.stdout.fileno()
        while b"\0" not in self._received:
            ready = select.select([pipe], [], [], PATIENCE_SECONDS)[0]
            if not ready or not (chunk := os.read(pipe, 1 << 20)):
                raise RuntimeError("Chromium does not answer.")
            self._received += chunk
        message, _, self._received = self._received.partition(b"\0")
        return dict(json.loads(message))

    def open(self, url: str) -> None:
        self.call("Page.navigate", url=url)

    def emulate(self, width: int, height: int, scheme: str = "light") -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def evaluate(self, script: str) -> Any:
        result = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in result:
            raise RuntimeError(f"{script}: {result['exceptionDetails']}")
        return result["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """The text of each visible element that matches."""
        return list(
            self.evaluate(
                f"[...document.querySelectorAll({json.dumps(selector)})]"
                ".filter((node) => node.checkVisibility({ visibilityProperty: true }))"
                ".map((node) => node.innerText ?? node.textContent)"
            )
        )

    def wait_for_text(self, selector: str, text: str) -> None:
        wait_for(
            lambda: any(text in shown for shown in self.texts(selector)), f"{text!r} in {selector}"
        )

    def click(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def type(self, selector: str, text: str) -> None:
        """Replaces what the field holds."""
        self.evaluate(f"document.querySelector({json.dumps(selector)}).select()")
        self.call("Input.insertText", text=text)

    def screenshot(self, path: Path, max_height: int = 4000) -> None:
        """Of the page, whatever the window's height."""
        clip = self.call("Page.getLayoutMetrics")["cssContentSize"] | {"scale": 1}
        clip["height"] = min(clip["height"], max_height)
        image = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        path.write_bytes(base64.b64decode(image["data"]))
