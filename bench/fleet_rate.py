#!/usr/bin/env python3
"""Measures a coordinator and a worker as separate processes, near and far. Takes under a minute."""

import argparse
import contextlib
import math
import signal
import statistics
import time
from dataclasses import dataclass

from relay import Relay
from rig import Process, Record, Rig, wait_for

PATTERN = "^Tokyo"
KEYS_PER_HIT = 2**30
ROUND_TRIP_SECONDS = 0.2


@dataclass
class Run:
    status: Record  # At the end.
    rates: list[float]  # As `status` reported them, twice a second.
    cpu_share: float


def measure(rig: Rig, worker: Process, name: str, seconds: float) -> Run:
    """Runs a job for that long on a worker whose devices are open, then stops the worker."""

    def ready() -> bool:
        if worker.popen.poll() is not None:
            raise RuntimeError(worker.stderr())
        devices = [d for w in rig.client("workers") if w["name"] == name for d in w["devices"]]
        return bool(devices) and all(device["state"] == "READY" for device in devices)

    wait_for(ready, "the worker's devices")
    job = rig.submit(PATTERN, "--count", 0)
    start, cpu_start = time.monotonic(), worker.cpu_seconds()
    rates = []
    while time.monotonic() - start < seconds:
        time.sleep(0.5)
        rates.append(rig.status(job)["keys_per_second"])
    cpu_share = (worker.cpu_seconds() - cpu_start) / (time.monotonic() - start)
    worker.signal(signal.SIGTERM)
    return Run(rig.client("cancel", job)[0], [rate for rate in rates if rate > 0], cpu_share)


def report(title: str, run: Run, bench_rate: float) -> None:
    keys, hits = int(run.status["keys_tried"]), run.status["hit_count"]
    expected = keys / KEYS_PER_HIT
    median, mean = statistics.median(run.rates), run.status["mean_keys_per_second"]
    print(f"{title}, {run.status['running_seconds']:.1f} s")
    print(
        f"  median rate in status  {median / 1e9:.3f} G keys/s, {median / bench_rate:.1%} of bench"
    )
    print(f"  keys tried / job time  {mean / 1e9:.3f} G keys/s, {mean / bench_rate:.1%} of bench")
    deviations = (hits - expected) / math.sqrt(expected)
    print(f"  hits                   {hits} for {expected:.1f} expected ({deviations:+.1f} sigma)")
    print(f"  worker's CPU time      {run.cpu_share:.1%} of a core", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable")
    parser.add_argument("--devices", help="as for tripfleet")
    parser.add_argument("--threads", help="as for tripfleet")
    parser.add_argument("--seconds", type=float, default=30, help="of the near worker")
    parser.add_argument("--far-seconds", type=float, default=15, help="of the far worker")
    options = parser.parse_args()
    devices = [
        f"--{name}={vars(options)[name]}" for name in ("devices", "threads") if vars(options)[name]
    ]

    with contextlib.closing(Rig(options.executable)) as rig:
        times = []
        for _ in range(3):
            start = time.monotonic()
            rig.json("search", "Tok", *devices)
            times.append(f"{time.monotonic() - start:.3f} s")
        print("search Tok:", ", ".join(times))

        rows = rig.json("bench", "--scheme", "sha1", "--case", "prefix", "--seconds", 2, *devices)
        bench_rate = sum(row["keys_per_second"] for row in rows)
        names = ", ".join(row["name"] for row in rows)
        print(f"bench: {bench_rate / 1e9:.3f} G keys/s on {names}", flush=True)

        rig.coordinator()
        near = rig.worker("--name", "near", *devices)
        report("Worker on loopback", measure(rig, near, "near", options.seconds), bench_rate)

        with contextlib.closing(Relay(rig.port, delay_seconds=ROUND_TRIP_SECONDS / 2)) as relay:
            far = rig.worker("--name", "far", "--address", relay.address, *devices)
            run = measure(rig, far, "far", options.far_seconds)
            report(
                f"Worker behind a {ROUND_TRIP_SECONDS * 1000:.0f} ms round trip", run, bench_rate
            )


if __name__ == "__main__":
    main()
