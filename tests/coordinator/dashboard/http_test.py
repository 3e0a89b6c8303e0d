"""The dashboard's HTTP side, on the real executable."""

import base64
import contextlib
import http.client
import json
import re
import signal
import socket
from urllib.parse import urlsplit

from harness import CPU, NEVER, ROOT, STEADY, Case, wait_for

ASSETS = ROOT / "coordinator/dashboard/assets"


def port_of(coordinator):
    return urlsplit(coordinator.records()[0]["dashboard"]).port


def strings_in(value):
    if isinstance(value, dict):
        return [*value, *strings_in(list(value.values()))]
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [str(value)]


class HttpTest(Case):
    def serve(self, address="127.0.0.1:0", *words):
        self.coordinator = self.rig.coordinator("--dashboard", address, *words)
        self.port = port_of(self.coordinator)

    def get(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def data(self, path):
        return json.loads(self.get("/data/" + path).text)

    def connect(self):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        self.addCleanup(connection.close)
        return connection

    def test_serves_its_files_under_a_strict_policy(self):
        self.serve()
        for file in ASSETS.iterdir():
            self.assertEqual(self.get("/" + file.name).text, file.read_text(encoding="utf-8"))
        for path in ("/", "/metrics", "/data/jobs", "/missing"):
            response = self.get(path)
            self.assertIn("default-src 'none'", response.headers["Content-Security-Policy"])
            self.assertEqual(response.headers["X-Content-Type-Options"], "nosniff")
        self.assertEqual(self.get("/", "HEAD").status, 200)

    def test_shows_every_tripcode_and_no_secret(self):
        self.serve("127.0.0.1:0", "--dashboard-token")
        self.rig.worker(*CPU)
        job = self.rig.submit(STEADY, NEVER.replace("Tok", "Osa"), "--count", 23)
        wait_for(lambda: self.rig.status(job)["hit_count"] == 23, "the hits")
        wait_for(lambda: self.rig.client("hits", job, "--near"), "a near miss")
        self.rig.client("cancel", job)
        hits = self.rig.client("hits", job)
        token = (self.rig.state / "dashboard.token").read_text().strip()
        self.rig.client("credentials", "--out", "credentials")
        secrets = [hit["key"] for hit in hits + self.rig.client("hits", job, "--near")]
        secrets += [token, (self.rig.folder / "credentials/token").read_text().strip()]
        secrets += [file.read_text().strip() for file in self.rig.state.glob("*.join")]

        def fetch(path):
            response = self.get(path, Authorization="Bearer " + token)
            self.assertEqual(response.status, 200)
            return response.text

        pages = [json.loads(fetch(f"/data/job?id={job}&page={page}")) for page in range(3)]
        shown = [hit["tripcode"] for page in pages for hit in page["hits"]["items"]]
        self.assertEqual(shown, [hit["tripcode"] for hit in reversed(hits)])
        self.assertIn("closest_miss", pages[0]["job"])
        lists = ["/data/jobs", "/data/workers", "/data/fleet?history=1"]
        texts = strings_in(pages + [json.loads(fetch(path)) for path in lists])
        self.assertNotIn("key", texts)
        everything = "\n".join([*texts, fetch("/"), fetch("/metrics")])
        everything += self.coordinator.stdout() + self.coordinator.stderr()
        for secret in secrets:
            self.assertNotIn(secret, everything)

    def test_metrics_are_right_and_documented(self):
        self.serve()
        self.rig.worker(*CPU, "--name", 'a"} 1\\', "--price-per-hour", 1.5)
        job = self.rig.submit(STEADY, "--count", 3)
        ended = f'tripfleet_job_state{{job_id="{job}",state="done"}} 1\n'
        wait_for(lambda: ended in self.get("/metrics").text, "the job to end")
        text = self.get("/metrics").text
        self.assertIn(f'tripfleet_job_hits_total{{job_id="{job}"}} 3\n', text)
        self.assertIn('tripfleet_worker_price_per_hour{worker="a\\"} 1\\\\"} 1.5\n', text)
        manual = (ROOT / "docs/dashboard.md").read_text(encoding="utf-8")
        names = re.findall(r"^# TYPE tripfleet_(\w+)", text, re.MULTILINE)
        self.assertEqual([name for name in names if f"| `{name}`" not in manual], [])

    def test_lists_unfinished_jobs_first(self):
        self.serve()
        running, paused, *cancelled = [self.rig.submit(NEVER) for _ in range(8)]
        self.rig.client("pause", paused)
        for job in cancelled:
            self.rig.client("cancel", job)
        jobs = self.data("jobs")["items"] + self.data("jobs?page=1")["items"]
        self.assertEqual([job["id"] for job in jobs], [running, paused, *reversed(cancelled)])

    def test_answers_only_to_loopback_names_without_a_token(self):
        self.serve()
        for host in ("localhost", "LOCALHOST:9", "127.0.0.1:8080", "[::1]", "[::1]:1"):
            self.assertEqual(self.get("/data/jobs", Host=host).status, 200, host)
        for host in ("", "a.test", f"a.test:{self.port}", "localhost.test", "127.0.0.1.test"):
            for path in ("/", "/data/jobs", "/metrics"):
                self.assertEqual(self.get(path, Host=host).status, 403, host)
        self.assertFalse((self.rig.state / "dashboard.token").exists())

    def test_needs_its_own_token_beyond_loopback(self):
        self.serve("0.0.0.0:0")
        file = self.rig.state / "dashboard.token"
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)
        token = file.read_text().strip()
        self.rig.client("credentials", "--out", "credentials")
        admin_token = self.rig.folder / "credentials/token"
        wrong = ["", "Bearer", "Bearer ", "Basic Og==", "Basic !", token, "Bearer " + token[:-1]]
        for header in [*wrong, "Bearer " + admin_token.read_text().strip()]:
            for path in ("/", "/main.js", "/data/jobs", "/metrics", "/missing"):
                self.assertEqual(self.get(path, Authorization=header).status, 401, header)
        self.assertIn("Basic", self.get("/").headers["WWW-Authenticate"])

        self.assertEqual(self.coordinator.signal(signal.SIGTERM), 0)
        self.serve(f"0.0.0.0:{self.port}")
        login = base64.b64encode(f"anyone:{token}".encode()).decode()
        for header in ("Bearer " + token, "Basic " + login):
            self.assertEqual(self.get("/metrics", Authorization=header, Host="a.test").status, 200)

    def test_an_empty_token_file_opens_nothing(self):
        self.rig.state.mkdir()
        (self.rig.state / "dashboard.token").write_text("\n")
        words = ["coordinator", "--state", self.rig.state, "--listen", "127.0.0.1:0"]
        self.assert_fails(3, "does not hold a token", *words, "--dashboard-token")

    def test_only_the_default_port_gives_way(self):
        words = ["coordinator", "--listen", "127.0.0.1:0", "--state"]
        first, second = (self.rig.start(*words, name, "--json") for name in "ab")
        wait_for(lambda: first.records() and second.records(), "the coordinators")
        self.assertNotEqual(port_of(first), port_of(second))
        for coordinator in (first, second):
            self.assertRegex(coordinator.records()[0]["dashboard"], r"\Ahttp://127\.0\.0\.1:\d+/\Z")
            self.port = port_of(coordinator)
            self.assertEqual(self.get("/").status, 200)
        taken = f"127.0.0.1:{self.port}"
        self.assert_fails(3, "dashboard on " + taken, *words, "c", "--dashboard", taken)
        self.assert_fails(2, "--dashboard", *words, "c", "--dashboard", "7421")
        self.assertIsNone(self.rig.coordinator("--dashboard", "off").records()[0]["dashboard"])

    def test_refuses_bad_requests(self):
        self.serve()
        for path in ("/data/jobs?page=-1", "/data/jobs?page=x", "/data/workers?sort=key"):
            self.assertEqual(self.get(path).status, 400, path)
        for path in ("/data/job", "/data/job?id=%ff<b>", "/../admin.join", "/tripfleet.db"):
            self.assertIn(self.get(path).status, (400, 404), path)
        self.assertEqual(self.get("/data/jobs", "DELETE").status, 501)
        self.assertEqual(self.get("/", body="x").status, 413)
        self.assertIn(self.get("/", Cookie="x" * 40_000).status, (400, 413))
        self.assertEqual(self.get("/").status, 200)

    def test_idle_connections_shut_nobody_out(self):
        self.serve()
        idle = [self.connect() for _ in range(100)]
        self.assertEqual(self.get("/").status, 200)
        idle += [self.connect() for _ in range(100)]
        self.assertEqual(self.get("/").status, 200)
        idle[0].setblocking(False)
        self.assertEqual(idle[0].recv(1), b"")
        self.assertEqual(self.coordinator.signal(signal.SIGTERM), 0)

    def test_cuts_off_a_request_that_trickles(self):
        self.serve()
        connection = self.connect()
        connection.sendall(b"GET / HTTP/1.1\r\nSlow: ")
        with self.assertRaises(ConnectionError):
            wait_for(lambda: connection.sendall(b"x"), "the connection to be cut")
