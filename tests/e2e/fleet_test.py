"""A coordinator, workers and clients as separate processes."""

import signal

from harness import CPU, NEVER, STEADY, Case, records, wait_for


class FleetTest(Case):
    def setUp(self):
        super().setUp()
        self.coordinator = self.rig.coordinator()

    def watch(self, job, *words):
        return self.rig.start("watch", job, *words, *self.rig.admin)

    def test_two_workers_and_a_client(self):
        token = (self.rig.state / "worker.join").read_text()
        workers = [
            self.rig.worker("--name", "one", *CPU),
            self.rig.start("worker", "--name", "two", *CPU, TRIPFLEET_JOIN=token),
        ]
        self.assertCountEqual([w["name"] for w in self.wait_for_workers(2)], ["one", "two"])
        job = self.rig.run("submit", STEADY, "nek$", "--count=50", *self.rig.admin).stdout.strip()
        lines = self.rig.client("watch", job)
        hits = [line for line in lines if line["type"] == "hit"]
        self.assert_sound(hits)
        self.assertEqual(sum(hit["tripcode"].startswith("Tok") for hit in hits), 50)
        self.assertEqual(sum(hit["tripcode"].endswith("nek") for hit in hits), 50)
        last = lines[-1]
        self.assertEqual(
            (last["state"], last["end_reason"], last["hit_count"]), ("DONE", "FOUND", 100)
        )
        self.assertEqual(self.rig.client("hits", job), hits)
        self.assertEqual(self.rig.client("hits", job, "--after", 98), hits[98:])
        self.assertEqual(
            [j["job"] for j in self.rig.json("jobs", "--state", self.rig.state)], [job]
        )

        self.rig.submit(NEVER)
        wait_for(
            lambda: all(w["claimed_keys_per_second"] > 0 for w in self.rig.client("workers")),
            "both workers to search",
        )
        self.assertEqual(self.coordinator.signal(signal.SIGTERM), 0)
        logs = "".join(p.stdout() + p.stderr() for p in [self.coordinator, *workers])
        for secret in [token.split("/")[2], *(hit["key"] for hit in hits)]:
            self.assertNotIn(secret, logs)
        self.assertEqual(self.rig.json("hits", job, "--state", self.rig.state), hits)

    def test_pause_resume_cancel_delete(self):
        self.rig.worker(*CPU)
        job = self.rig.submit(NEVER)
        watch = self.watch(job)
        self.wait_for_workers(1, "WORKING")
        self.assert_fails(3, job, "delete", job, *self.rig.admin)
        self.assertEqual(self.rig.client("pause", job)[0]["state"], "PAUSED")
        self.wait_for_workers(1, "IDLE")
        wait_for(lambda: "paused" in watch.stderr(), "watch to notice")
        keys = self.rig.keys_tried(job)
        self.assertEqual(self.rig.client("resume", job)[0]["state"], "RUNNING")
        wait_for(lambda: self.rig.keys_tried(job) > keys, "more keys")
        self.assertEqual(self.rig.client("cancel", job)[0]["end_reason"], "CANCELLED")
        self.assertEqual(watch.wait(), 1)
        self.rig.client("delete", job)
        self.assertEqual(self.rig.client("jobs"), [])

    def test_submit_is_safe_to_repeat(self):
        jobs = {self.rig.submit(NEVER, "--request-id", "nightly") for _ in range(2)}
        self.assertEqual(len(jobs), 1)

    def test_ctrl_c_ends_watch_and_not_the_job(self):
        job = self.rig.submit(NEVER)
        watch = self.watch(job, "--json")
        wait_for(watch.records, "a status")
        self.assertEqual(watch.signal(signal.SIGINT), 130)
        self.assertEqual(self.rig.status(job)["state"], "RUNNING")

    def test_watch_outlives_restarts(self):
        join_file = (self.rig.state / "admin.join").read_text()
        self.rig.worker(*CPU)
        job = self.rig.submit(STEADY, "--count", 0)
        watch = self.watch(job, "--json")

        def seen():
            return [line for line in watch.records() if line["type"] == "hit"]

        wait_for(seen, "a hit")
        for number in (signal.SIGTERM, signal.SIGKILL):
            self.coordinator.signal(number)
            self.coordinator = self.rig.coordinator()
            stored = self.rig.status(job)["hit_count"]
            wait_for(lambda stored=stored: len(seen()) > stored, "a new hit")
        self.rig.client("cancel", job)
        self.assertEqual(watch.wait(), 1)
        self.assert_sound(seen())
        self.assertEqual(seen(), self.rig.client("hits", job))
        self.assertEqual((self.rig.state / "admin.join").read_text(), join_file)

    def test_sigterm_hands_back_work(self):
        worker = self.rig.worker(*CPU)
        job = self.rig.submit(NEVER)
        reported = wait_for(lambda: self.rig.keys_tried(job), "a report")
        # Less work than is done between two reports, so it arrives by being handed back.
        cpu_seconds = worker.cpu_seconds()
        wait_for(lambda: worker.cpu_seconds() > cpu_seconds + 0.2, "more work")
        self.assertEqual(worker.signal(signal.SIGTERM), 0)
        status = self.rig.status(job)
        self.assertGreater(int(status["keys_tried"]), reported)
        self.assertEqual(status["worker_count"], 0)

    def test_cost_cap(self):
        self.rig.worker("--name", "unpriced", *CPU)
        self.wait_for_workers(1)
        job = self.rig.submit(NEVER, "--max-cost", 1)
        self.assertIn("unpriced", self.rig.run("status", job, *self.rig.admin).stdout)
        self.assertEqual(self.rig.keys_tried(job), 0)

        self.rig.worker("--price-per-hour", 3600, *CPU)
        watch = self.watch(job)
        self.assertEqual(watch.wait(), 1)
        self.assertIn("Still paying for 1 worker", watch.stderr())
        status = self.rig.status(job)
        self.assertEqual((status["state"], status["end_reason"]), ("PAUSED", "MAX_COST"))
        self.assertGreaterEqual(status["cost"], 0.99)
        self.assert_fails(3, "--max-cost", "resume", job, *self.rig.admin)

        cap = status["cost"] + 1
        self.rig.client("resume", job, "--max-cost", cap)
        last = records(self.rig.run("watch", job, "--json", *self.rig.admin).stdout)[-1]
        self.assertEqual(last["end_reason"], "MAX_COST")
        self.assertGreaterEqual(last["cost"], cap - 0.01)

    def test_worker_ends_itself_when_paused_or_cut_off(self):
        job = self.rig.submit(NEVER)
        worker = self.rig.worker("--exit-when-idle=3s", "--on-idle", "touch paused", *CPU)
        wait_for(lambda: self.rig.status(job)["running_seconds"] > 4, "the idle time to pass")
        self.assertIsNone(worker.popen.poll())
        self.rig.client("pause", job)
        self.assertEqual(worker.wait(), 0)
        self.assertTrue((self.rig.folder / "paused").exists())

        self.coordinator.kill()
        worker = self.rig.worker("--exit-when-idle=0.5s", "--on-idle", "exit 9", *CPU)
        self.assertEqual(worker.wait(), 3)
        self.assertIn("status 9", worker.stderr())

    def test_backup_of_a_live_store_is_a_state_folder(self):
        self.rig.worker(*CPU)
        job = self.rig.submit(STEADY, "--count", 0)
        before = wait_for(lambda: self.rig.client("hits", job), "a hit")
        self.rig.client("backup", "--out", "backups/first/")
        self.assert_fails(2, "in use", "backup", "--out", "backups/first", *self.rig.admin)
        copy = self.rig.folder / "backups/first"
        for path in [copy, *copy.iterdir()]:
            self.assertEqual(path.stat().st_mode & 0o077, 0, path)

        self.coordinator.kill()
        self.rig.state = copy
        self.rig.coordinator()
        hits = self.rig.client("hits", job)
        self.assert_sound(hits)
        self.assertEqual(hits[: len(before)], before)
