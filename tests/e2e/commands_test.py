"""The commands that need no job, and the errors of all."""

import math
import os
import re
import shutil
import signal
import subprocess
import unittest

from harness import CPU, ROOT, Case, sha1_tripcode, wait_for


class EstimateTest(Case):
    def test_odds_and_times(self):
        first, second = self.rig.json("estimate", "^Tokyo", "Tokyo2027", "--rate", "1M")
        self.assertEqual((first["pattern"], first["probability"]), ("^Tokyo", 2**-30))
        self.assertAlmostEqual(first["seconds_to_50_percent"], math.log(2) * 2**30 / 1e6, delta=1)
        self.assertAlmostEqual(first["seconds_to_95_percent"], math.log(20) * 2**30 / 1e6, delta=1)
        self.assertAlmostEqual(second["probability"] * 2**54, 4, delta=0.01)

    def test_budget_and_savings(self):
        fleet = ["--rate=50G", "--workers=10", "--price-per-hour=2", "--max-cost=100"]
        [line] = self.rig.json("estimate", "^Tokyo2027", *fleet)
        keys = 500e9 * 5 * 3600
        self.assertAlmostEqual(line["chance_within_limit"], 1 - math.exp(-keys / 2**54), places=4)
        self.assertAlmostEqual(line["cost_to_50_percent"], line["seconds_to_50_percent"] / 180)
        self.assertEqual(line["ignore_case_factor"], 32)
        self.assertEqual((line["shorter_pattern"], line["shorter_factor"]), ("^Tokyo202", 64))
        self.assertIn("39%", self.rig.run("estimate", "^Tokyo2027", *fleet).stdout)

    def test_measures_this_machine(self):
        self.assertGreater(self.rig.json("estimate", "Tokyo", *CPU)[0]["keys_per_second"], 0)

    def test_points_from_des_to_raw_keys(self):
        arguments = ["estimate", "--board=4chan", "--rate=5G"]
        self.assertRegex(self.rig.run(*arguments, "^Tokyo2027").stderr, r"\d%.*des-raw")
        self.assertNotIn("des-raw", self.rig.run(*arguments, "^Tokyo").stderr)
        self.assert_fails(2, "Tokyo2027B", *arguments, "Tokyo2027B")


class SmallCommandsTest(Case):
    def test_trip(self):
        keys = ["abcdefghijkl", "[a,b,c,d,e,f]", "-starts-with-a-dash", "日本語のキーです"]
        expected = "".join(sha1_tripcode(key) + "\n" for key in keys)
        self.assertEqual(self.rig.run("trip", "--", *keys).stdout, expected)
        self.assertEqual(self.rig.run("trip", "-f", "-", stdin="\r\n".join(keys)).stdout, expected)
        self.assertEqual(self.rig.run("trip", "--board=4chan", "tripcode").stdout, "3GqYIJ3Obs\n")
        self.assertIn("leading #", self.rig.run("trip", "#abcdefghijkl").stderr)
        self.assertEqual(self.rig.run("trip", "#0123456789abcdef..").stderr, "")
        self.assert_fails(2, "Key 2", "trip", "-f", "-", stdin="one\n \ntwo \n")
        self.assert_fails(2, "😀", "trip", keys[0], "😀")

    def test_devices_and_bench(self):
        self.assertEqual(self.rig.json("devices")[-1]["device"], "cpu")
        [row] = self.rig.json("bench", "--case=prefix", "--seconds=0.05", "--seed=7", *CPU)
        self.assertEqual((row["scheme"], row["case"], row["seed"]), ("sha1", "prefix", "7"))
        self.assertGreater(row["keys_per_second"], 0)

    def test_ctrl_c(self):
        bench = self.rig.start("bench", "--seconds=100", *CPU)
        wait_for(bench.stderr, "the benchmark")
        self.assertEqual(bench.signal(signal.SIGINT), 130)

    def test_version(self):
        self.assertRegex(self.rig.run("--version").stdout, r"\Atripfleet \d+\.\d+\.\d+\n\Z")

    def test_manual_names_every_command_and_option(self):
        manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
        commands = re.findall(r"^  (\w+(?: \w+)?)  ", self.rig.run("--help").stdout, re.MULTILINE)
        self.assertIn("token revoke", commands)
        for command in commands:
            self.assertTrue(f"`{command}" in manual, command)
            usage = self.rig.run(*command.split(), "--help").stdout
            self.assertIn("--json", usage)
            for option in re.findall(r"--[a-z-]+", usage):
                self.assertTrue(option in manual, option)

    def complete(self, *words):
        script = self.rig.run("completion", "bash").stdout
        script += 'COMP_WORDS=(tripfleet "$@"); COMP_CWORD=$#; _tripfleet; echo "${COMPREPLY[*]}"'
        command = ["bash", "-c", script, "bash", *words]
        return subprocess.check_output(command, cwd=self.rig.folder, text=True).split()

    def test_completion(self):
        (self.rig.folder / "words.txt").touch()
        self.assertEqual(self.complete("wor"), ["worker", "workers"])
        self.assertEqual(self.complete("token", "re"), ["revoke"])
        self.assertEqual(self.complete("token", "add", "x", "--o"), ["--out"])
        self.assertEqual(self.complete("search", "Tok", "--board", "4"), ["4chan"])
        self.assertEqual(self.complete("search", "-f", "wo"), ["words.txt"])


class ErrorsTest(Case):
    def test_bad_usage(self):
        for text, *words in [
            ("No command",),
            ("serch", "serch", "Tok"),
            ("add, list, revoke", "token"),
            ("No pattern", "search"),
            ("--fast", "search", "Tok", "--fast"),
            ("whole number", "search", "Tok", "--count", "-1"),
            ("90m", "search", "Tok", "--time-limit", "soon"),
            ("4chan", "search", "Tok", "--board", "5chan"),
            ("--scheme", "search", "Tok", "--board", "4chan", "--scheme", "sha1"),
            ("cpu, gpu", "search", "Tok", "--devices", "tpu"),
            ("--price-per-hour", "search", "Tok", "--max-cost", "5"),
            ("resumed", "search", "Tok", "--resume", "job"),
            ("--exit-when-idle", "worker", "--on-idle", "true"),
            ("host and a port", "coordinator", "--listen", "7420"),
            ("dial", "coordinator", "--advertise", "0.0.0.0:7420"),
            ("JOB", "status"),
            ("printable", "watch", "\udcff"),
            ("too many", "status", "one", "two"),
            ("nowhere", "status", "nowhere"),
            ("nowhere", "jobs", "--state", "nowhere"),
            ("nowhere", "ping", "--join-file", "nowhere"),
            ("nowhere", "search", "-f", "nowhere"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, text, *words)

    def test_bad_pattern(self):
        for pattern in ["Tok_yo", "[abc", "ThirteenChars"]:
            self.assert_fails(2, pattern, "search", pattern)
        self.assertNotIn("\x1b", self.assert_fails(2, "pattern", "search", "a\x1b[2J"))
        self.assert_fails(2, "/dev/zero", "search", "-f", "/dev/zero")

    @unittest.skipIf(shutil.which("nvidia-smi") or os.path.exists("/dev/nvidiactl"), "has a driver")
    def test_missing_driver(self):
        self.assert_fails(3, "--devices cpu", "search", "Tok", "--devices", "gpu")

    def test_no_coordinator(self):
        self.assert_fails(3, "tripfleet coordinator", "submit", "Tok")
        self.rig.coordinator().kill()
        address = f"127.0.0.1:{self.rig.port}"
        for words in (["ping"], ["submit", "Tok"], ["jobs"], ["watch", "job"]):
            self.assert_fails(3, address, *words, *self.rig.admin)
        self.assert_fails(3, address, "submit", "Tok", "--state", self.rig.state)

    def test_taken_port_and_folder(self):
        self.rig.coordinator()
        address = f"127.0.0.1:{self.rig.port}"
        self.assert_fails(3, address, "coordinator", "--state", "other", "--listen", address)
        state = str(self.rig.state)
        self.assert_fails(3, state, "coordinator", "--state", state, "--listen", "127.0.0.1:0")
        self.rig.client("ping")

    def test_mangled_token_is_not_echoed(self):
        self.rig.coordinator()
        token = (self.rig.state / "admin.join").read_text().strip()
        secret = token.split("/")[2]
        cut = self.assert_fails(2, "cut short", "ping", TRIPFLEET_JOIN=token[:-9])
        misplaced = self.assert_fails(2, "TRIPFLEET_JOIN", "ping", "--join-file", token)
        self.assertNotIn(secret, cut + misplaced)
