"""One machine: `search`, and the records that it leaves."""

import contextlib
import csv
import os
import pty
import re
import signal
import subprocess

from harness import CPU, NEVER, STEADY, Case, records, sha1_tripcode, wait_for


def job_of(stderr):
    return re.search(r"^Job (\S+):", stderr, re.MULTILINE)[1]


class SearchTest(Case):
    def test_prints_a_key_and_says_where_it_works(self):
        result = self.rig.run("search", "Tok", *CPU)
        self.assertEqual(result.returncode, 0, result.stderr)
        tripcode, key = re.fullmatch(r"◆(\S{12}) #([./0-9A-Za-z]{12})\n", result.stdout).groups()
        self.assertIn("Tok", tripcode)
        self.assertEqual(sha1_tripcode(key), tripcode)
        self.assertRegex(result.stderr, r"\AJob \S+: 1 pattern.*\n.*5ch.*--board 4chan")
        self.assertNotIn(key, result.stderr)
        self.assertEqual(self.rig.run("hits", job_of(result.stderr)).stdout, result.stdout)
        self.assertNotIn("--board", self.rig.run("search", "Tok", "--board=5ch", *CPU).stderr)

    def test_each_pattern_gets_its_count(self):
        expressions = {"^ab": "^ab", "c?d$": "c.d$", "[0-3][xy]Z[./]": "[0-3][xy]z[./]"}
        hits = self.rig.json("search", *expressions, "-i", "--count", 3, *CPU)
        self.assert_sound(hits)
        self.assertCountEqual([hit["pattern"] for hit in hits], list(expressions) * 3)
        for hit in hits:
            self.assertRegex(hit["tripcode"].lower(), expressions[hit["pattern"]])

    def test_one_letter_neither_stalls_nor_overshoots(self):
        hits = self.rig.json("search", "A", "--count", 2000, *CPU)
        self.assertEqual(len(hits), 2000)
        self.assert_sound(hits)

    def test_long_keys(self):
        hits = self.rig.json("search", "Tok", "--long-keys", *CPU)
        self.assert_sound(hits)
        self.assertEqual(len(hits[0]["key"]), 55)

    def test_each_scheme_works_on_its_board(self):
        for board, scheme in [("4chan", "des"), ("5ch", "des-raw"), ("2ch.sc", "sc15")]:
            with self.subTest(scheme):
                [hit] = self.rig.json("search", "^To", "--scheme", scheme, *CPU)
                shown = self.rig.run("trip", "--board", board, "--", hit["key"]).stdout
                self.assertEqual(shown, hit["tripcode"] + "\n")
                self.assertTrue(shown.startswith("To"))

    def test_file_with_a_bad_line_runs_the_others(self):
        text = "\ufeffTok # a comment\r\n\r\nno_good\r\n◆^ab"
        result = self.rig.run("search", "-f", "-", "--json", *CPU, stdin=text)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertCountEqual([hit["pattern"] for hit in records(result.stdout)], ["Tok", "^ab"])
        self.assertIn("standard input:3:", result.stderr)

    def test_time_limit_leaves_the_figures_and_the_closest_miss(self):
        result = self.rig.run("search", NEVER, "-i", "--time-limit", "2s", *CPU)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, "Warning: .* years")
        [job] = self.rig.json("jobs")
        self.assertEqual((job["state"], job["end_reason"]), ("DONE", "TIME_LIMIT"))
        self.assertGreater(int(job["keys_tried"]), 0)
        self.assertAlmostEqual(
            job["mean_keys_per_second"] * job["running_seconds"] / int(job["keys_tried"]), 1
        )
        near = self.rig.json("hits", job["job"], "--near")[-1]
        self.assertEqual(sha1_tripcode(near["key"]), job["closest_miss"])
        length = near["near_length"]
        self.assertEqual(near["tripcode"][:length].lower(), NEVER[1 : 1 + length].lower())

    def test_endless_search_that_runs_its_time_is_done(self):
        self.assert_sound(self.rig.json("search", STEADY, "--count=0", "--time-limit=2", *CPU))

    def test_ctrl_c_and_resume_show_each_hit_once(self):
        shown = []
        arguments = [STEADY, "--count", 0]
        for _ in range(2):
            search = self.rig.start("search", *arguments, "--json", *CPU)
            wait_for(search.records, "a hit")
            self.assertEqual(search.signal(signal.SIGINT), 130)
            shown += search.records()
            job = job_of(search.stderr())
            self.assertIn(f"tripfleet search --resume {job}", search.stderr())
            self.assertEqual(self.rig.json("status", job)[0]["state"], "PAUSED")
            arguments = ["--resume", job]
        self.assert_sound(shown)
        self.assertEqual(self.rig.json("hits", job), shown)

    def test_killed_search_keeps_what_it_showed(self):
        search = self.rig.start("search", STEADY, "--count", 0, "--json", *CPU)
        job = wait_for(search.records, "a hit")[0]["job"]
        search.kill()
        self.assertEqual(self.rig.json("status", job)[0]["state"], "PAUSED")
        self.rig.json("search", "--resume", job, "--time-limit", "1s", *CPU)
        hits = self.rig.json("hits", job)
        self.assert_sound(hits)
        self.assertEqual(hits[: len(search.records())], search.records())

    def test_searches_share_a_folder_but_not_a_job(self):
        slow = self.rig.start("search", NEVER, *CPU)
        quick = [self.rig.start("search", "Tok", "--json", *CPU) for _ in range(3)]
        for search in quick:
            self.assertEqual(search.wait(), 0, search.stderr())
            self.assert_sound(search.records())
        wait_for(lambda: "Searching" in slow.stderr(), "the search")
        job = job_of(slow.stderr())
        self.assertCountEqual(
            [j["state"] for j in self.rig.json("jobs")], ["RUNNING"] + ["DONE"] * 3
        )
        self.assert_fails(3, job, "search", "--resume", job, *CPU)
        self.assert_fails(3, job, "delete", job)

    def test_state_is_private(self):
        self.rig.run("search", "Tok", *CPU, XDG_STATE_HOME=str(self.rig.folder / "xdg"))
        state = self.rig.folder / "xdg/tripfleet"
        self.assertTrue(list(state.iterdir()))
        for path in [state, *state.rglob("*")]:
            self.assertEqual(path.stat().st_mode & 0o077, 0, path)

    def test_on_hit_gets_the_hit_in_its_environment_only(self):
        command = 'echo "$TRIPFLEET_SEQ $TRIPFLEET_KEY $TRIPFLEET_PATTERN$TRIPFLEET_JOIN" >>log'
        arguments = ["a$|b$", "--count=2", "--json", "--on-hit", command + "; echo noise; exit 7"]
        result = self.rig.run("search", *arguments, *CPU, TRIPFLEET_JOIN="secret")
        self.assertEqual(result.returncode, 0)
        self.assertEqual(
            (self.rig.folder / "log").read_text().splitlines(),
            [f"{hit['seq']} {hit['key']} a$|b$" for hit in records(result.stdout)],
        )
        self.assertEqual(result.stderr.count("ended with status 7"), 2)

    def test_exports(self):
        hits = self.rig.json("search", "--regex", "^a{1,2}", "--count", 3, *CPU)
        job = hits[0]["job"]
        rows = list(csv.DictReader(self.rig.run("hits", job, "--format=csv").stdout.splitlines()))
        for field in ("tripcode", "key", "pattern"):
            self.assertEqual([row[field] for row in rows], [hit[field] for hit in hits])
        key = hits[2]["key"]
        self.assertEqual(
            self.rig.run("hits", job, "--format=meriken", "--after=2").stdout,
            f"◆{hits[2]['tripcode']} #{key} ({key.encode().hex(' ').upper()})\n",
        )

    def spawn(self, *words, **streams):
        environment = self.rig.environment | {"TERM": "xterm"}
        process = subprocess.Popen([self.rig.executable, *words], env=environment, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_closed_pipe_stops_the_search_quietly(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        search = self.spawn("search", "Tok", NEVER, *CPU, **pipes)
        self.assertIn(b"Tok", search.stdout.readline())
        search.stdout.close()
        self.assertEqual(search.wait(120), 1)
        self.assertNotIn(b"tripfleet:", search.stderr.read())
        self.assertEqual(self.rig.json("jobs")[0]["state"], "PAUSED")

    def test_full_output_is_an_error_and_loses_no_hit(self):
        with open("/dev/full", "w") as full:
            search = self.spawn("search", "Tok", *CPU, stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(search.wait(120), 3)
        self.assert_sound(self.rig.json("hits", job_of(search.stderr.read().decode())))

    def test_terminal_gets_a_live_display_that_is_removed(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        search = self.spawn(
            "search", NEVER, "--time-limit=60", *CPU, stdout=terminal, stderr=terminal
        )
        os.close(terminal)
        seen = b""
        while b"Expected wait" not in seen:
            seen += os.read(screen, 4096)
        search.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                seen += chunk
        self.assertEqual(search.wait(120), 130)
        after_last_erase = seen.rpartition(b"\x1b[J")[2]
        self.assertIn(b"is paused", after_last_erase)
        self.assertNotIn(b"\x1b", after_last_erase)
