"""Measures the dashboard while a coordinator holds many workers and hits.

    ./dev build tripfleet fleet_bench && python3 bench/dashboard.py --workers 10000 --hits 1000000

The workers are those of fleet_bench: each has its own TLS connection and reports as a GPU does.
"""

import argparse
import contextlib
import statistics
import time
import urllib.request
from pathlib import Path

from browser import Browser
from rig import Process, Rig, wait_for

# Milliseconds from running ACTION until the page shows TEXT in the element with that ID.
TIME_IN_PAGE = """(async () => {
  const start = performance.now();
  ACTION;
  while (!document.getElementById("ID").innerText.includes("TEXT")) {
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
})()"""


def outlast(crowd: Process, rig: Rig, job: str, field: str, value: int) -> None:
    """Waits for a figure of the job, or for the crowd to give up, after a quarter of an hour."""
    while rig.status(job)[field] != value:
        if crowd.popen.poll() is not None:
            raise RuntimeError(crowd.stderr())
        time.sleep(0.2)


def fill_store(rig: Rig, bench: Rig, hits: int) -> str:
    job = rig.submit("?", "--count", hits)
    crowd = bench.start("crowd", rig.state, 0, 4, "hitting")
    outlast(crowd, rig, job, "hit_count", hits)
    print(f"{hits} hits stored")
    crowd.kill()
    return job


def connect_workers(rig: Rig, bench: Rig, workers: int, at_once: int) -> None:
    """They come in waves. All stay listed, and the last wave stays connected and works."""
    job = rig.submit("^Tokyo2027")
    rig.client("pause", job)
    for first in reversed(range(0, workers, at_once)):
        size = min(at_once, workers - first)
        wait_for(lambda: rig.status(job)["paid_worker_count"] == 0, "the last wave to leave")
        crowd = bench.start("crowd", rig.state, first, size, "searching")
        outlast(crowd, rig, job, "paid_worker_count", size)
        if first > 0:
            crowd.kill()
    rig.client("resume", job)
    outlast(crowd, rig, job, "worker_count", size)
    print(f"{workers} workers listed, {size} of them at work")


def time_requests(url: str, paths: list[str], rounds: int) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    times_ms: dict[str, list[float]] = {path: [] for path in paths}
    sizes = {}
    for _ in range(rounds):
        for path in paths:
            start = time.monotonic()
            with opener.open(url + path, timeout=60) as response:
                sizes[path] = len(response.read())
            times_ms[path].append(1000 * (time.monotonic() - start))
            time.sleep(0.05)
    print(f"{'request':45}{'bytes':>8}{'median ms':>11}{'worst ms':>10}")
    for path, times in times_ms.items():
        print(f"/{path:44}{sizes[path]:8}{statistics.median(times):11.1f}{max(times):10.1f}")


def time_page(page: Browser, url: str, workers: int) -> None:
    page.call("Performance.enable", timeDomain="threadTicks")
    start = time.monotonic()
    page.open(url)
    page.wait_for_text("#worker-pages", f"of {workers:,}")
    print(f"open: {1000 * (time.monotonic() - start):.0f} ms to a full page")

    def timed(what: str, action: str, element: str, text: str) -> None:
        script = TIME_IN_PAGE.replace("ACTION", action).replace("ID", element).replace("TEXT", text)
        print(f"{what}: {page.evaluate(script):.0f} ms")

    for what, pager, text in (
        ("workers", "worker-pages", "26–"),
        ("tripcodes", "hit-pages", "11–"),
    ):
        click = f'document.querySelector("#{pager} :last-child").click()'
        timed(f"next page of {what}", click, pager, text)

    def busy_seconds() -> float:
        metrics = page.call("Performance.getMetrics")["metrics"]
        return float(next(item["value"] for item in metrics if item["name"] == "TaskDuration"))

    before = busy_seconds()
    time.sleep(6)
    elements = page.evaluate("document.querySelectorAll('*').length")
    print(f"left open: {(busy_seconds() - before) / 6:.1%} of a core, {elements} elements")
    if page.complaints:
        raise RuntimeError(page.complaints)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    parser.add_argument("--workers", type=int, default=10_000, help="more than 25")
    parser.add_argument("--at-once", type=int, default=10_000, help="fewer for a slow machine")
    parser.add_argument("--hits", type=int, default=1_000_000, help="more than 10")
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--screenshot", type=Path, help="where to leave a PNG of the page")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        rig, bench = (
            stack.enter_context(contextlib.closing(Rig(options.build / name)))
            for name in ("tripfleet", "fleet_bench")
        )
        page = stack.enter_context(contextlib.closing(Browser()))
        bench.start("serve", rig.state)
        wait_for((rig.state / "dashboard.url").exists, "the coordinator")
        url = (rig.state / "dashboard.url").read_text()
        job = fill_store(rig, bench, options.hits)
        connect_workers(rig, bench, options.workers, options.at_once)
        paths = [
            "data/fleet?history=1",
            "data/jobs",
            f"data/job?id={job}",
            f"data/job?id={job}&page={options.hits // 20}",
            "data/workers",
            f"data/workers?sort=verified&page={options.workers // 50}",
            "data/workers?filter=bench-77",
            "metrics",
        ]
        time_requests(url, paths, options.rounds)
        time_page(page, f"{url}#{job}", options.workers)
        if options.screenshot:
            page.screenshot(options.screenshot)


if __name__ == "__main__":
    main()
