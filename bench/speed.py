#!/usr/bin/env python3
"""Measures every kind of pattern through `tripfleet search`, beside hashcat in the same run."""

import argparse
import contextlib
import random
import re
import shlex
import statistics
import string
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from rig import Rig, Word, wait_for

SHAPES = ["run", "two-symbols", "digits", "palindrome", "mirror", "echo", "pairs", "triples"]
SHAPES += ["stones", "alternating", "widest", "narrowest"]
SETTLING_SECONDS = 1.5


def word_file(folder: Path, draw: random.Random, count: int, longest: int, anchor: str) -> Path:
    """Words of 8 letters or more. Every second one ignores case."""
    lines = []
    for i in range(count):
        letters = draw.choices(string.ascii_letters, k=draw.randint(8, longest))
        lines.append(anchor + "".join(f"[{c}{c.swapcase()}]" if i % 2 else c for c in letters))
    path = folder / f"{draw.getrandbits(32)}.txt"
    path.write_text("\n".join(lines))
    return path


def cases(folder: Path, draw: random.Random) -> Iterator[tuple[str, list[Word]]]:
    def words(count: int, anchor: str = "", longest: int = 10) -> list[Word]:
        return ["-f", word_file(folder, draw, count, longest, anchor)]

    yield "prefix", words(1, "^")
    yield "prefix --long-keys", [*words(1, "^"), "--long-keys"]
    yield "word", words(1)
    yield "word -i", [*words(1), "-i"]
    for count in (1000, 100_000):
        yield f"{count} prefixes", words(count, "^")
        yield f"{count} words", words(count)
    for shape in SHAPES:
        yield f"shape {shape}", ["--shape", shape]
    yield "back-reference", ["--regex", r"^([A-Z]{6})\1$"]
    yield "sc15 prefix", [*words(1, "^"), "--scheme", "sc15"]
    for scheme in ("des", "des-raw"):
        # Ten letters seldom end in a symbol that DES can end with.
        yield f"{scheme} prefix", [*words(1, "^", 9), "--scheme", scheme]
        yield f"{scheme} 1000 words", [*words(1000, "", 9), "--scheme", scheme]


def measure(rig: Rig, words: list[Word], seconds: float) -> tuple[float, float]:
    """The median rate that `jobs` shows once it has settled, and keys tried over the job's time."""
    search = rig.start("search", *words, "--count", 0, "--time-limit", f"{seconds}s")
    wait_for(lambda: "Searching" in search.stderr() or search.popen.poll() is not None, "search")
    rates = []
    while search.popen.poll() is None:
        job = rig.json("jobs")[0]
        if job["state"] == "RUNNING" and job["running_seconds"] > SETTLING_SECONDS:
            rates.append(job["keys_per_second"])
        time.sleep(0.4)
    if search.wait() != 0:
        raise RuntimeError(search.stderr())
    return statistics.median(rates), rig.json("jobs")[0]["mean_keys_per_second"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable")
    parser.add_argument("--devices", help="as for tripfleet")
    parser.add_argument("--seconds", type=float, default=5, help="for each case")
    parser.add_argument("--seed", type=int, default=random.getrandbits(32), help="draws the words")
    parser.add_argument("--only", default="", help="a regular expression for the names of cases")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        help="a command to run first, such as 'hashcat --benchmark -m 100 -w 4 -O'; repeatable",
    )
    options = parser.parse_args()
    for peer in options.peer:
        subprocess.run(shlex.split(peer), check=True)
    devices: list[Word] = ["--devices", options.devices] if options.devices else []
    print(f"Seed {options.seed}. M keys/s when settled, and from the job's start:")
    with contextlib.closing(Rig(options.executable)) as rig:
        for name, words in cases(rig.folder, random.Random(options.seed)):
            if re.search(options.only, name):
                settled, mean = measure(rig, words + devices, options.seconds)
                print(f"{name:22}{settled / 1e6:10.1f}{mean / 1e6:10.1f}", flush=True)


if __name__ == "__main__":
    main()
