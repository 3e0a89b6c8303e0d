"""Runs the recipes' own commands in a scratch folder, with mocks in place of the services."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import unittest

from harness import CPU, ROOT, Case
from rig import Process

IDLE = "5s"


def needs(*commands):
    missing = [command for command in commands if not shutil.which(command)]
    return unittest.skipIf(missing, f"missing {', '.join(missing)}")


def documented(text, page="docs/deploy.md"):
    """The one block of commands on a page that holds `text`."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    (block,) = [block for block in blocks if text in block]
    return block


def on_loopback(command, port=0):
    return re.sub(r"(0\.0\.0\.0|127\.0\.0\.1):7420", f"127.0.0.1:{port}", command)


class RecipeCase(Case):
    """The folder looks like a checkout, and `tripfleet` is on PATH."""

    def setUp(self):
        super().setUp()
        self.folder = self.rig.folder
        for name in "deploy", "examples", "proto":
            (self.folder / name).symlink_to(ROOT / name)
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        self.rig.environment["PATH"] = f"{self.bin}:{os.environ['PATH']}"
        self.command_lines = self.folder / "command_lines"
        self.command_lines.touch()
        self.shells = 0
        self.mock(
            "tripfleet",
            f'[[ $1 != worker ]] || set -- "$@" {shlex.join(CPU)}\n'
            f'exec {shlex.quote(self.rig.executable)} "$@"',
        )

    def tearDown(self):
        for join_file in self.folder.glob("**/*.join"):
            secret = join_file.read_text().split("/")[2]
            self.assertNotIn(secret, self.command_lines.read_text())

    def mock(self, name, script):
        """Puts a command on PATH. Its command lines are noted."""
        note = f'echo "{name} $*" >>{shlex.quote(str(self.command_lines))}'
        (self.bin / name).write_text(f"#!/bin/bash\n{note}\n{script}\n")
        (self.bin / name).chmod(0o755)

    def shell(self, script, **env):
        """Starts a script in a process group of its own, which ends with the test."""
        self.shells += 1
        command = ["setsid", "bash", "-e", "-o", "pipefail", "-c", script]
        process = Process(command, self.rig.environment | env, self.folder / f"sh{self.shells}")

        def end():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.popen.pid, signal.SIGKILL)
            process.wait()

        self.addCleanup(end)
        return process

    def succeeds(self, process):
        self.assertEqual(process.wait(), 0, process.stderr())
        return process.stdout()

    def start_fleet(self):
        """Starts a coordinator, and returns the token in rented.join."""
        self.rig.coordinator()
        self.succeeds(self.shell(documented("token add rented")))
        return (self.folder / "rented.join").read_text()

    def assert_found(self, job, *join):
        lines = self.rig.json("watch", job, *(join or self.rig.admin))
        hits = [line for line in lines if "key" in line]
        self.assert_sound(hits)
        self.assertTrue(hits[0]["tripcode"].startswith("Tok"))

    def run_example(self, name):
        """Runs an example as its README says, and returns what it prints."""
        self.rig.coordinator()
        self.rig.worker(*CPU)
        token = (self.rig.state / "admin.join").read_text()
        example = self.shell(documented(name, "examples/README.md"), TRIPFLEET_JOIN=token)
        return self.succeeds(example)
