"""What the end-to-end tests share. TRIPFLEET names the executable; the default is the build's."""

import base64
import hashlib
import os
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench"))

from relay import Relay
from rig import Rig, records, wait_for

__all__ = ["CPU", "NEVER", "ROOT", "STEADY", "Case", "records", "sha1_tripcode", "wait_for"]

CPU = ("--devices", "cpu", "--threads", "1")
NEVER = "^Tokyo2027abc"  # One key in 2^72.
STEADY = "^Tok"  # One key in 2^18: hundreds of hits a second.


def sha1_tripcode(key):
    digest = hashlib.sha1(key.encode("cp932")).digest()
    return base64.b64encode(digest).decode()[:12].replace("+", ".")


class Case(unittest.TestCase):
    def setUp(self):
        self.rig = Rig(os.environ.get("TRIPFLEET", ROOT / "build/tripfleet"))
        self.addCleanup(self.rig.close)

    def relay(self, **options):
        relay = Relay(self.rig.port, **options)
        self.addCleanup(relay.close)
        return relay

    def wait_for_workers(self, count, state="IDLE"):
        def in_state():
            return [worker for worker in self.rig.client("workers") if worker["state"] == state]

        wait_for(lambda: len(in_state()) == count, f"{count} workers to be {state}")
        return in_state()

    def assert_sound(self, hits, first_seq=1):
        """Each key gives its tripcode, and no hit is missing or repeated."""
        self.assertTrue(hits)
        for hit in hits:
            self.assertEqual(sha1_tripcode(hit["key"]), hit["tripcode"])
        self.assertEqual(
            [hit["seq"] for hit in hits], list(range(first_seq, first_seq + len(hits)))
        )
        self.assertEqual(len({(hit["key"], hit["pattern"]) for hit in hits}), len(hits))

    def assert_fails(self, status, text, *words, **options):
        """The command prints nothing but one sentence, which holds `text`."""
        result = self.rig.run(*words, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertRegex(result.stderr, r"\Atripfleet: [^\n]*\.\n\Z")
        self.assertIn(text, result.stderr)
        return result.stderr
