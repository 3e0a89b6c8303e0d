"""Tokens, trust, other clients, and the networks between."""

import json
import shutil
import socket
import ssl
import unittest

from harness import CPU, STEADY, Case, wait_for

SERVICE = "tripfleet.v1.ClientService"


class AccessTest(Case):
    def setUp(self):
        super().setUp()
        self.coordinator = self.rig.coordinator()
        self.as_worker = ("--join-file", self.rig.state / "worker.join")

    def assert_fleet_works(self):
        lines = self.rig.client("submit", STEADY, "--watch")
        self.assert_sound([line for line in lines if line["type"] == "hit"])

    def test_join_files_are_private_lines(self):
        for name, role in [("admin.join", "ADMIN"), ("worker.join", "WORKER")]:
            path = self.rig.state / name
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)
            self.assertEqual(len(path.read_text().splitlines()), 1)
            self.assertEqual(self.rig.json("ping", "--join-file", path)[0]["role"], role)

    def test_worker_token_can_only_work(self):
        job = self.rig.submit(STEADY)
        commands = [["jobs"], ["workers"], ["submit", "Tok"], ["backup", "--out", "copy"]]
        commands += [["token", "add", "x"], ["token", "list"], ["token", "revoke", "default"]]
        verbs = ["status", "hits", "watch", "pause", "resume", "cancel", "delete"]
        for words in commands + [[verb, job] for verb in verbs]:
            with self.subTest(words):
                self.assert_fails(3, "admin", *words, *self.as_worker)
        self.assertEqual(list(self.rig.folder.glob("copy*")), [])

    def test_tokens_come_and_go_while_running(self):
        self.rig.client("token", "add", "rented", "--out", "rented.join")
        self.assertEqual(
            [t["token"] for t in self.rig.client("token", "list")], ["default", "rented"]
        )
        words = ["--exit-when-idle=2s", "--on-idle=touch ended", *CPU]
        worker = self.rig.start("worker", "--join-file", "rented.join", *CPU)
        self.assertEqual(self.wait_for_workers(1)[0]["token"], "rented")
        self.rig.client("token", "revoke", "rented")
        self.assertEqual(worker.wait(), 3)
        self.assert_fails(3, "token", "ping", "--join-file", "rented.join")
        self.rig.json("ping", *self.as_worker)
        # A rented machine that is shut out still ends itself.
        self.assertEqual(self.rig.run("worker", "--join-file=rented.join", *words).returncode, 3)
        self.assertTrue((self.rig.folder / "ended").exists())

    def test_another_coordinator_is_not_trusted(self):
        other = self.rig.start("coordinator", "--state=other", "--listen=127.0.0.1:0", "--json")
        address = wait_for(other.records, "the other coordinator")[0]["address"]
        self.assert_fails(3, "certificate", "ping", *self.rig.admin, "--address", address)

    def test_worker_name_cannot_command_a_terminal(self):
        self.rig.worker("--name", "red\x1b[31m\nline", *CPU)
        self.wait_for_workers(1)
        table = self.rig.run("workers", *self.rig.admin).stdout
        self.assertRegex(table, "red.*line")
        self.assertNotIn("\x1b", table)

    def test_python_trusts_the_credentials(self):
        [files] = self.rig.client("credentials", "--out", self.rig.folder / "credentials")
        context = ssl.create_default_context(cafile=files["certificate_file"])
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        context.set_alpn_protocols(["h2"])
        with (
            socket.create_connection(("127.0.0.1", self.rig.port)) as plain,
            context.wrap_socket(plain, server_hostname=files["server_name"]) as secure,
        ):
            self.assertEqual(secure.selected_alpn_protocol(), "h2")

    @unittest.skipUnless(shutil.which("grpcurl"), "needs grpcurl")
    def test_grpcurl(self):
        self.rig.worker(*CPU)
        self.rig.client("credentials", "--out", "credentials")
        self.assertIn(SERVICE, self.rig.grpcurl("list").stdout)
        self.assertIn("SERVING", self.rig.grpcurl("grpc.health.v1.Health/Check").stdout)
        reply = self.rig.grpcurl(f"{SERVICE}/SubmitJob", '{"patterns": [{"text": "^Tok"}]}')
        job = json.loads(reply.stdout)["job"]["id"]
        stream = self.rig.grpcurl(f"{SERVICE}/WatchJob", json.dumps({"job_id": job})).stdout
        self.assertIn(self.rig.client("hits", job)[0]["key"], stream)

        (self.rig.folder / "credentials/token").write_text("wrong")
        self.assertIn("Unauthenticated", self.rig.grpcurl(f"{SERVICE}/ListJobs").stderr)

    def test_another_address_keeps_the_trust(self):
        tunnel = self.relay()
        self.rig.worker("--address", tunnel.address, *CPU)
        self.assert_fleet_works()
        self.assertEqual(tunnel.connections, 1)

    def test_advertised_tunnel_serves_workers_and_is_not_needed_at_home(self):
        self.coordinator.kill()
        tunnel = self.relay()
        self.rig.coordinator("--advertise", tunnel.address)
        self.assertEqual(self.rig.json("ping", *self.as_worker)[0]["address"], tunnel.address)
        tunnel.close()
        self.assert_fails(3, tunnel.address, "ping", *self.as_worker)
        self.assertEqual(self.rig.client("ping")[0]["address"], f"127.0.0.1:{self.rig.port}")

    def test_http_proxy_carries_remote_addresses_only(self):
        proxy = self.relay(http_connect=True)
        url = f"http://{proxy.address}"
        self.assertEqual(self.rig.run("ping", *self.rig.admin, https_proxy=url).returncode, 0)
        self.assertEqual(proxy.connections, 0)
        # Only the proxy is told this name, and it looks nothing up.
        self.rig.worker("--address", "coordinator.invalid:7420", *CPU, https_proxy=url)
        self.assert_fleet_works()
        self.assertEqual(proxy.requests[0].split()[:2], ["CONNECT", "coordinator.invalid:7420"])

    def test_worker_comes_back_after_each_idle_cut(self):
        nat = self.relay(idle_seconds=0.5)
        self.rig.worker("--address", nat.address, *CPU)
        wait_for(lambda: nat.cuts >= 2, "two cuts")
        self.assert_fleet_works()
        self.assertEqual(len(self.rig.client("workers")), 1)
