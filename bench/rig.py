"""Runs the real executable in a scratch folder, for benchmarks and end-to-end tests."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Record = dict[str, Any]
Word = str | int | float | Path
T = TypeVar("T")

PATIENCE_SECONDS = 120


def wait_for(condition: Callable[[], T | None], what: str) -> T:
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return result


def records(text: str) -> list[Record]:
    """The whole lines of JSON in a text that may still be growing."""
    return [json.loads(line) for line in text.split("\n")[:-1]]


class Process:
    """A command in the background. Its output goes to files, so it never blocks."""

    def __init__(self, command: list[str], environment: dict[str, str], stem: Path) -> None:
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self._out.open("w") as out, self._err.open("w") as err:
            self.popen = subprocess.Popen(
                command,
                env=environment,
                cwd=stem.parent,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )

    def stdout(self) -> str:
        return self._out.read_text(encoding="utf-8", errors="replace")

    def stderr(self) -> str:
        return self._err.read_text(encoding="utf-8", errors="replace")

    def records(self) -> list[Record]:
        return records(self.stdout())

    def wait(self) -> int:
        return self.popen.wait(PATIENCE_SECONDS)

    def signal(self, number: int) -> int:
        """Sends a signal, and returns the exit status."""
        self.popen.send_signal(number)
        return self.wait()

    def kill(self) -> None:
        self.popen.kill()
        self.wait()

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.popen.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.popen.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Rig:
    """A scratch folder that is also HOME. Closing it ends all that it started."""

    def __init__(self, executable: str) -> None:
        self.executable = str(Path(executable).resolve())
        self._scratch = tempfile.TemporaryDirectory(prefix="tripfleet-")
        self.folder = Path(self._scratch.name)
        self.state = self.folder / "fleet"
        self.admin = ("--join-file", self.state / "admin.join")
        self.port = 0
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().endswith("_PROXY") and not name.startswith(("TRIPFLEET_", "XDG_"))
        } | {"HOME": str(self.folder)}
        self._processes: list[Process] = []

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._scratch.cleanup()

    def run(self, *words: Word, stdin: str = "", **env: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.executable, *map(str, words)],
            env=self.environment | env,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def json(self, *words: Word) -> list[Record]:
        """Runs a command that must succeed, with --json."""
        result = self.run(*words, "--json")
        if result.returncode != 0:
            raise RuntimeError(f"{words} exited with {result.returncode}: {result.stderr}")
        return records(result.stdout)

    def start(self, *words: Word, **env: str) -> Process:
        stem = self.folder / f"{words[0]}-{len(self._processes)}"
        command = [self.executable, *map(str, words)]
        self._processes.append(Process(command, self.environment | env, stem))
        return self._processes[-1]

    def coordinator(self, *words: Word) -> Process:
        """Returns when it is ready. The first takes a free port, and later ones the same."""
        address = f"127.0.0.1:{self.port}"
        process = self.start(
            "coordinator", "--state", self.state, "--listen", address, "--json", *words
        )
        wait_for(lambda: process.records() or process.popen.poll() is not None, "the coordinator")
        if not process.records():
            raise RuntimeError(f"The coordinator did not start: {process.stderr()}")
        self.port = int(process.records()[0]["address"].rpartition(":")[2])
        return process

    def worker(self, *words: Word, **env: str) -> Process:
        return self.start("worker", "--join-file", self.state / "worker.join", *words, **env)

    def client(self, *words: Word) -> list[Record]:
        return self.json(*words, *self.admin)

    def submit(self, *words: Word) -> str:
        return str(self.client("submit", *words)[0]["job"])

    def status(self, job: str) -> Record:
        return self.client("status", job)[0]

    def keys_tried(self, job: str) -> int:
        return int(self.status(job)["keys_tried"])

    def grpcurl(
        self, verb: str, request: str = "{}", credentials: str = "credentials"
    ) -> subprocess.CompletedProcess[str]:
        """Calls a method, or runs "list", with what `tripfleet credentials` wrote."""
        folder = self.folder / credentials
        command = ["grpcurl", "-cacert", str(folder / "ca.pem"), "-authority", "tripfleet"]
        command += ["-expand-headers", "-H", "authorization: Bearer ${TOKEN}"]
        command += [] if verb == "list" else ["-d", "@"]
        return subprocess.run(
            [*command, (folder / "address").read_text().strip(), verb],
            env=self.environment | {"TOKEN": (folder / "token").read_text().strip()},
            input=request,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
