"""The start commands of the container, SkyPilot, Slurm, systemd and tunnel recipes."""

import json
import re
import shlex
import socket
import textwrap

from harness import ROOT, wait_for
from recipes import IDLE, RecipeCase, documented, on_loopback


def exec_start(role):
    unit = (ROOT / f"deploy/systemd/tripfleet-{role}.service").read_text()
    return re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1]


class StartCommandsTest(RecipeCase):
    def test_container(self):
        self.start_fleet()
        dockerfile = (ROOT / "deploy/container/Dockerfile").read_text()
        command = json.loads(re.search(r"^CMD (.*)", dockerfile, re.MULTILINE)[1])
        self.mock("docker", f"exec {shlex.join(command)}")
        self.shell(documented("docker run"))
        self.assert_found(self.rig.submit("^Tok"))

    def test_skypilot_searches_under_a_cap_then_exits(self):
        self.start_fleet()
        task = (ROOT / "deploy/skypilot/worker.yaml").read_text()
        sections = dict(re.findall(r"^(\w+):.*\n((?:  .*\n)*)", task, re.MULTILINE))
        variables = re.sub(r"  (\w+): ", r"export \1=", sections["envs"])
        target, source = sections["file_mounts"].strip().split(": ")
        (self.folder / "dist").symlink_to(self.bin)
        # An upload may lose the file's mode.
        self.mock(
            "sky",
            f"set -e\n{variables}"
            'while shift; do [[ ${1:-} != --env ]] || export "$2"; done\n'
            f"install -m 644 {source} {target}\n{textwrap.dedent(sections['run'])}",
        )
        job = self.rig.submit("^Tok", "--max-cost", 5)
        self.succeeds(self.shell(documented("sky jobs").rstrip() + f" --env IDLE={IDLE}"))
        self.assert_found(job)

    def test_slurm_searches_then_exits(self):
        self.start_fleet()
        self.mock("sbatch", 'while [[ $1 == -* ]]; do shift; done; SLURM_JOB_ID=77 exec "$@"')
        self.mock("srun", 'exec "$@"')
        job = self.rig.submit("^Tok")
        self.succeeds(self.shell(documented("sbatch"), TRIPFLEET_IDLE=IDLE))
        self.assert_found(job)
        self.assertEqual([worker["name"] for worker in self.rig.client("workers")], ["slurm-77"])

    def test_tunnel_gives_the_coordinator_another_address(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.rig.port = free.getsockname()[1]
        relay = self.relay()
        command = documented("--advertise relay").replace("relay.example.org:7420", relay.address)
        self.shell(f"{command.rstrip()} --listen 127.0.0.1:{self.rig.port}")
        wait_for((self.rig.state / "admin.join").exists, "the coordinator")
        (pong,) = self.rig.json("ping", "--join-file", self.rig.state / "worker.join")
        self.assertEqual(pong["address"], relay.address)
        self.shell("tripfleet worker --join-file fleet/worker.join")
        self.assert_found(self.rig.submit("^Tok"))

    def test_systemd(self):
        options = re.search(r"'OPTIONS=(.*)'", documented("coordinator.conf"))[1]
        options = on_loopback(options.replace("my.host", "127.0.0.1"))
        state = str(self.rig.state)
        self.shell(exec_start("coordinator"), STATE_DIRECTORY=state, OPTIONS=options)
        wait_for((self.rig.state / "admin.join").exists, "the coordinator")
        self.shell(exec_start("worker"), CREDENTIALS_DIRECTORY=state)
        self.assert_found(self.rig.submit("^Tok"))
