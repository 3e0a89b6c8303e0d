#!/usr/bin/env python3
"""Times every command, and the calls behind them through grpcurl, on small and large inputs."""

import argparse
import contextlib
import json
import random
import resource
import shutil
import signal
import string
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from rig import Process, Rig, Word, wait_for

HARD = "^Tokyo2027ab"
SERVICE = "tripfleet.v1.ClientService/"


@contextlib.contextmanager
def timed(title: str) -> Iterator[None]:
    """Prints the wall time, and the CPU time of the processes that ended meanwhile."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_start = time.monotonic(), cpu_seconds()
    yield
    wall, cpu = time.monotonic() - start, cpu_seconds() - cpu_start
    print(f"{wall * 1000:8.0f} {cpu * 1000:8.0f}  {title}", flush=True)


def check(result: subprocess.CompletedProcess[str]) -> str:
    if result.returncode != 0:
        raise RuntimeError(f"{result.args} exited with {result.returncode}: {result.stderr}")
    return result.stdout.strip()


class Benchmark:
    def __init__(self, rig: Rig, devices: list[str], seed: int) -> None:
        self.rig = rig
        self.devices = devices
        self.random = random.Random(seed)

    def words(self, count: int) -> Path:
        path = self.rig.folder / f"{count}.txt"
        if not path.exists():
            lengths = (self.random.randint(8, 10) for _ in range(count))
            words = ("".join(self.random.choices(string.ascii_letters, k=n)) for n in lengths)
            path.write_text("\n".join(words))
        return path

    def command(self, title: str, *words: Word) -> str:
        with timed(title):
            return check(self.rig.run(*words))

    def client(self, title: str, *words: Word) -> str:
        return self.command(title, *words, *self.rig.admin)

    def call(self, title: str, method: str, *requests: object) -> str:
        if not shutil.which("grpcurl"):
            return ""
        text = "".join(json.dumps(request) for request in requests or [{}])
        with timed(f"  grpcurl {method}{title}"):
            return check(self.rig.grpcurl(SERVICE + method, text))

    def alone(self, sizes: list[int]) -> None:
        self.command("--version", "--version")
        self.command("completion", "completion", "bash")
        self.command("devices", "devices")
        self.command("trip, 1 key", "trip", "abcdefghijkl")
        self.command("trip, 120,000 keys", "trip", "-f", self.words(120_000))
        self.command("bench, 0.1 s", "bench", "--case", "prefix", "--seconds", 0.1, *self.devices)
        self.command("estimate, 1 word", "estimate", "Tokyo", "--rate", "1G")
        self.command("estimate, measuring the rate", "estimate", "Tokyo", *self.devices)
        self.command("search Tok, new folder", "search", "Tok", *self.devices)
        self.command("search Tok", "search", "Tok", *self.devices)
        self.command("search A --count 1000", "search", "A", "--count", 1000, *self.devices)
        self.command("jobs, no coordinator", "jobs")
        for size in sizes:
            patterns: list[Word] = ["-f", self.words(size)]
            self.command(f"estimate, {size:,} words", "estimate", *patterns, "--rate", "1G")
            self.command("  with --json", "estimate", *patterns, "--rate", "1G", "--json")
            # One easy word shows when the search has begun.
            with timed(f"search, {size:,} words, to the first hit"):
                search = self.rig.start("search", "Tok", *patterns, *self.devices)
                wait_for(search.stdout, "a hit")
            print(f"{'':17}    peak memory {search.peak_mib():.0f} MiB")
            with timed("  Ctrl-C, with the CPU time of the whole search"):
                search.signal(signal.SIGINT)

    def life_of_job(self, title: str, job: str) -> None:
        request = {"job_id": job}
        self.client(f"status, {title}", "status", job)
        self.call(f", {title}", "GetJob", request)
        for verb in ("pause", "resume"):
            self.client(f"{verb}, {title}", verb, job)
        for method in ("PauseJob", "ResumeJob"):
            self.call(f", {title}", method, request)
        self.client(f"cancel, {title}", "cancel", job)
        self.call(f", {title}", "CancelJob", request)
        self.client(f"delete, {title}", "delete", job)

    def small_fleet(self) -> None:
        self.client("ping", "ping")
        self.client("credentials", "credentials", "--out", "credentials")
        self.call("", "Ping")
        self.client("token add", "token", "add", "one")
        self.call("", "AddWorkerToken", {"name": "two"})
        self.client("token list", "token", "list")
        self.call("", "ListWorkerTokens")
        self.client("token revoke", "token", "revoke", "one")
        self.call("", "RevokeWorkerToken", {"name": "two"})
        self.client("workers", "workers")
        self.call("", "ListWorkers")
        self.client("submit Tok --watch", "submit", "Tok", "--watch")
        self.call(", 1 word", "SubmitJob", {"patterns": [{"text": "Tok"}]})
        self.life_of_job("1 word", self.client("submit, 1 word", "submit", HARD))
        self.client("backup, small", "backup", "--out", "small")

    def many_words(self, size: int) -> None:
        with timed(f"submit, {size:,} words, to a worker's first hit"):
            job = self.client(f"submit, {size:,} words", "submit", "Tok", "-f", self.words(size))
            wait_for(lambda: self.rig.client("hits", job), "a hit")
        self.life_of_job(f"{size:,} words", job)
        patterns = [{"text": word} for word in self.words(size).read_text().split()]
        chunks = [{"patterns": patterns[i : i + 50_000]} for i in range(0, size, 50_000)]
        if reply := self.call(f", {size:,} words", "SubmitJob", *chunks):
            self.rig.client("cancel", json.loads(reply)["job"]["id"])

    def many_hits(self, count: int, coordinator: Process) -> None:
        job = self.rig.submit("Ab", "--count", count)
        self.client(f"watch, {count:,} hits as found", "watch", job)
        self.client(f"watch, {count:,} hits stored", "watch", job)
        self.call(f", {count:,} hits", "WatchJob", {"job_id": job})
        for form in ("--format=text", "--format=csv", "--format=meriken", "--json"):
            self.client(f"hits {form}, {count:,} hits", "hits", job, form)
        self.call(f", {count:,} hits", "ListHits", {"job_id": job})
        self.client("hits, the last one", "hits", job, "--after", count - 1)
        self.client(f"backup, {count:,} hits", "backup", "--out", "large")
        with timed("coordinator, stop"):
            coordinator.signal(signal.SIGTERM)
        with timed(f"coordinator, restart with {count:,} hits"):
            self.rig.coordinator()
        self.client(f"delete, {count:,} hits", "delete", job)

    def many_jobs(self, count: int) -> None:
        for _ in range(count):
            self.rig.submit(HARD)
        self.client(f"jobs, {count:,} running", "jobs")
        self.call(f", {count:,} running", "ListJobs", {"page_size": count})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable")
    parser.add_argument("--devices", default="cpu", help="as for tripfleet")
    parser.add_argument("--threads", default="1", help="as for tripfleet")
    parser.add_argument("--words", type=int, nargs="*", default=[120_000, 999_999])
    parser.add_argument("--hits", type=int, default=50_000)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    devices = ["--devices", options.devices, "--threads", options.threads]

    print(" wall ms   CPU ms  (of the command itself, without coordinator or worker)")
    with contextlib.closing(Rig(options.executable)) as rig:
        benchmark = Benchmark(rig, devices, options.seed)
        benchmark.alone(options.words)
        with timed("coordinator, first start"):
            coordinator = rig.coordinator()
        with timed("worker, until listed"):
            worker = rig.worker(*devices)
            wait_for(lambda: rig.client("workers"), "the worker")
        benchmark.small_fleet()
        for size in options.words:
            benchmark.many_words(size)
        benchmark.many_hits(options.hits, coordinator)
        worker.kill()
        benchmark.many_jobs(options.jobs)


if __name__ == "__main__":
    main()
