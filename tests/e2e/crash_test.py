"""Processes that die and networks that fail.

TRIPFLEET_KILL_ROUNDS=200 kills more often, and TRIPFLEET_SEED replays a choice of victims.
TRIPFLEET_SOAK=1 adds the tests that take a minute each and measure time.
"""

import itertools
import os
import random
import signal
import time
import unittest

from harness import CPU, NEVER, STEADY, Case, wait_for


class KillTest(Case):
    def test_no_hit_that_a_client_saw_is_lost(self):
        rounds = int(os.environ.get("TRIPFLEET_KILL_ROUNDS", "6"))
        choices = random.Random(int(os.environ.get("TRIPFLEET_SEED", "1")))
        coordinator = self.rig.coordinator()
        workers = [self.rig.worker(*CPU) for _ in range(2)]
        job = self.rig.submit(STEADY, "--count", 0)
        watch = self.rig.start("watch", job, "--json", *self.rig.admin)
        wait_for(watch.records, "watch to connect")

        for _ in range(rounds):
            # Each kill lands while hits are flowing.
            stored = self.rig.status(job)["hit_count"]
            wait_for(lambda stored=stored: self.rig.status(job)["hit_count"] > stored, "a hit")
            time.sleep(choices.uniform(0, 0.2))
            shown = self.rig.status(job)["hit_count"]
            if choices.random() < 0.5:
                coordinator.kill()
                coordinator = self.rig.coordinator()
            else:
                workers.pop(choices.randrange(2)).kill()
                workers.append(self.rig.worker(*CPU))
            self.assertGreaterEqual(self.rig.status(job)["hit_count"], shown)

        self.rig.client("cancel", job)
        self.assertEqual(watch.wait(), 1)
        seen = [line for line in watch.records() if line["type"] == "hit"]
        self.assert_sound(seen)
        self.assertEqual(seen, self.rig.client("hits", job))
        self.assertNotIn("SET_ASIDE", [worker["state"] for worker in self.rig.client("workers")])
        print(f"{rounds} kills, {len(seen)} hits seen and stored")


@unittest.skipUnless(os.environ.get("TRIPFLEET_SOAK"), "set TRIPFLEET_SOAK=1")
class SoakTest(Case):
    def setUp(self):
        super().setUp()
        self.coordinator = self.rig.coordinator()

    def start_searching(self):
        worker = self.rig.worker(*CPU)
        job = self.rig.submit(NEVER)
        wait_for(lambda: self.rig.keys_tried(job), "a report")
        return worker, job

    def test_killed_worker_costs_seconds(self):
        """A kill loses the work since the last checkpoint, so the longest gap is the most."""
        worker, job = self.start_searching()
        checkpoints = {}
        end = time.monotonic() + 30
        while time.monotonic() < end:
            checkpoints.setdefault(self.rig.keys_tried(job), time.monotonic())
            time.sleep(0.2)
        worker.kill()
        times = [*checkpoints.values(), time.monotonic()]
        longest = max(later - earlier for earlier, later in itertools.pairwise(times))
        self.coordinator.kill()
        self.rig.coordinator()
        print(f"at most {longest:.1f} s between checkpoints")
        self.assertGreaterEqual(self.rig.keys_tried(job), max(checkpoints))
        self.assertLess(longest, 10)

    def test_outage_of_a_minute_leaves_no_device_idle(self):
        worker, job = self.start_searching()
        time.sleep(10)
        keys_before, cpu_before = self.rig.keys_tried(job), worker.cpu_seconds()
        self.coordinator.kill()
        shares = []
        for _ in range(60):
            cpu_seconds = worker.cpu_seconds()
            time.sleep(1)
            shares.append(worker.cpu_seconds() - cpu_seconds)
        self.rig.coordinator()
        self.wait_for_workers(1, "WORKING")
        cpu_after = worker.cpu_seconds()
        worker.signal(signal.SIGTERM)
        credited = (self.rig.keys_tried(job) - keys_before) / (cpu_after - cpu_before)
        print(f"least share of a core in any second {min(shares):.0%}")
        print(f"keys for each CPU second: {keys_before / cpu_before:.3g}, then {credited:.3g}")
        self.assertGreater(min(shares), 0.1)
        self.assertGreater(credited, 0.7 * keys_before / cpu_before)

    def test_idle_connections_stay_open_and_forgotten_ones_are_replaced(self):
        nat = self.relay(idle_seconds=30)
        self.rig.worker("--address", nat.address, *CPU)
        job = self.rig.submit(STEADY, "--max-cost", 1)  # Not for this worker, which has no price.
        self.rig.client("pause", job)
        watch = self.rig.start("watch", job, "--address", nat.address, *self.rig.admin)
        time.sleep(70)
        self.assertEqual((nat.connections, nat.cuts), (2, 0))
        nat.forget()
        start = time.monotonic()
        self.rig.client("resume", job, "--max-cost", "none")
        self.assertEqual(watch.wait(), 0)
        print(f"back at work {time.monotonic() - start:.0f} s after being forgotten")
