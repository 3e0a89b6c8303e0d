"""The start commands for Vast.ai and RunPod, against a mock of each provider's API."""

import http.server
import shutil
import signal
import threading

from harness import wait_for
from recipes import IDLE, RecipeCase, documented, needs

VAST_REQUEST = ("/console.vast.ai/api/v0/instances/4242/", "Bearer instance-key")
RUNPOD_REQUEST = ("/rest.runpod.io/v1/pods/abc123", "Bearer instance-key")


class Provider(http.server.BaseHTTPRequestHandler):
    def do_DELETE(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        status, body = self.server.refusals.pop(0) if self.server.refusals else (200, "true")
        self.send_response(status)
        self.end_headers()
        self.wfile.write(f'{{"success": {body}}}'.encode())

    def log_message(self, *_):
        pass


@needs("curl")
class RentedTest(RecipeCase):
    def setUp(self):
        super().setUp()
        self.provider = http.server.HTTPServer(("127.0.0.1", 0), Provider)
        self.provider.requests, self.provider.refusals = [], []
        threading.Thread(target=self.provider.serve_forever, daemon=True).start()
        self.addCleanup(self.provider.server_close)
        self.addCleanup(self.provider.shutdown)

        local = f"http://127.0.0.1:{self.provider.server_port}/"
        self.mock("curl", f'exec {shutil.which("curl")} "${{@/#*:\\/\\//{local}}}"')
        self.mock("sleep", f"exec {shutil.which('sleep')} 0.1")
        self.mock("vastai", 'until [[ $1 == --args ]]; do shift || exit; done; exec "${@:2}"')
        self.mock("runpodctl", "")
        self.mock("tripfleet-rented", 'exec deploy/rented/tripfleet-rented.sh "$@"')
        self.environment = {"TRIPFLEET_JOIN": self.start_fleet(), "TRIPFLEET_IDLE": IDLE}

    def tearDown(self):
        self.assertNotIn("instance-key", self.command_lines.read_text())
        super().tearDown()

    def vast(self, **env):
        instance = {"CONTAINER_ID": "4242", "CONTAINER_API_KEY": "instance-key"}
        return self.shell("exec " + documented("vastai"), **self.environment | instance | env)

    def runpod(self, **env):
        pod = {"RUNPOD_POD_ID": "abc123", "RUNPOD_API_KEY": "instance-key"}
        return self.shell(documented("tripfleet-rented runpod"), **self.environment | pod | env)

    def test_vast_searches_under_a_cap_then_deletes_its_instance(self):
        job = self.rig.submit("^Tok", "--max-cost", 5)
        self.succeeds(self.vast())
        self.assertEqual(self.provider.requests, [VAST_REQUEST])
        self.assert_found(job)
        self.assertEqual([worker["name"] for worker in self.rig.client("workers")], ["vast-4242"])

    def test_runpod_searches_then_removes_its_pod(self):
        job = self.rig.submit("^Tok", "--max-cost", 5)
        self.succeeds(self.runpod())
        self.assertIn("runpodctl remove pod abc123\n", self.command_lines.read_text())
        self.assertEqual(self.provider.requests, [])
        self.assert_found(job)

    def test_a_bad_token_ends_the_pod_after_a_wait_even_without_runpodctl(self):
        self.mock("runpodctl", "exit 127")
        self.succeeds(self.runpod(TRIPFLEET_JOIN="{{ RUNPOD_SECRET_mistyped }}"))
        self.assertIn(f"sleep {IDLE}\nrunpodctl", self.command_lines.read_text())
        self.assertEqual(self.provider.requests, [RUNPOD_REQUEST])

    def test_a_refused_deletion_is_reported_and_tried_again(self):
        self.provider.refusals = [(503, "true"), (200, "false")]
        instance = self.vast(TRIPFLEET_IDLE="1s")
        self.succeeds(instance)
        self.assertEqual(self.provider.requests, [VAST_REQUEST] * 3)
        self.assertEqual(instance.stderr().count("STILL BILLED"), 2)

    def test_sigterm_stops_the_worker_and_keeps_the_instance(self):
        instance = self.vast(TRIPFLEET_IDLE="10m")
        self.wait_for_workers(1)
        self.assertEqual(instance.signal(signal.SIGTERM), 0)
        wait_for(lambda: self.rig.client("workers")[0]["state"] != "IDLE", "the worker to leave")
        self.assertEqual(self.provider.requests, [])
