"""The page in headless Chromium, against a real coordinator and real workers."""

import json
import unittest
from urllib.parse import urlsplit

from harness import CPU, NEVER, STEADY, Case, wait_for

# isort: split
from browser import CHROMIUM, Browser

MARKUP = '<img src=x onerror="alert(1)">'
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@unittest.skipUnless(CHROMIUM, "no chromium on PATH or in CHROMIUM")
class PageTest(Case):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def serve(self, *words, port=0):
        self.coordinator = self.rig.coordinator("--dashboard", f"127.0.0.1:{port}", *words)
        self.url = self.coordinator.records()[0]["dashboard"]

    def visit(self, url):
        self.page.emulate(1280, 900)
        self.addCleanup(self.page.open, "about:blank")
        self.page.complaints.clear()
        self.page.open(url)
        self.page.wait_for_text("#link", "Live")

    def expect(self, selector, texts):
        wait_for(lambda: self.page.texts(selector) == texts, f"{selector} to be {texts}")

    def test_follows_a_job_from_an_empty_fleet_to_its_hits(self):
        self.serve()
        self.visit(self.url)
        self.expect(".empty h2", ["No jobs yet", "No workers yet"])

        job = self.rig.submit(NEVER)
        self.page.wait_for_text("#job-title", "No worker is searching")
        self.rig.worker(*CPU, "--name", "attic", "--price-per-hour", 1.25)
        self.page.wait_for_text("#job-facts mark", "Tok")
        self.page.wait_for_text("#job-facts", "Expected wait")
        self.page.wait_for_text("#chance", "under 0.01%")
        self.page.wait_for_text("#totals", "1.25")
        self.page.wait_for_text("#workers", "Working")
        self.expect(".empty h2", [])
        wait_for(lambda: len(self.page.texts("#history .grid")) == 3, "a rate in the chart")
        self.page.call("Input.dispatchMouseEvent", type="mouseMoved", x=1230, y=160)
        self.page.wait_for_text("#readout", "keys/s from 1 worker")
        self.assertEqual(len(self.page.texts("#chance .line, #chance .dot")), 2)
        wait_for(lambda: self.page.texts("#workers td")[3][0] in "123456789", "a verified rate")
        self.assertRegex(self.page.texts("#workers td")[2], r"\A[\d.]+ [kMG]\Z")
        self.assertEqual(self.page.texts("progress, meter, [role=progressbar]"), [])
        self.rig.client("cancel", job)
        self.page.wait_for_text("#job-title", "Cancelled")
        self.page.wait_for_text(
            "#job-facts", self.rig.client("hits", job, "--near")[-1]["tripcode"]
        )

        job = self.rig.submit(STEADY, "--count", 13)
        self.page.wait_for_text("#jobs", "All found")
        self.page.click(f'#jobs a[href="#{job}"]')
        hits = self.rig.client("hits", job)[::-1]
        self.expect("#hits .tripcode", ["◆" + hit["tripcode"] for hit in hits[:10]])
        self.page.click('#hit-pages [aria-label="Next page"]')
        self.expect("#hits .tripcode", ["◆" + hit["tripcode"] for hit in hits[10:]])
        self.expect("#hit-pages span", ["11–13 of 13"])
        source = self.page.evaluate("document.documentElement.outerHTML")
        self.assertEqual([hit for hit in hits if hit["key"] in source], [])
        self.assertEqual(self.page.complaints, [])

    def test_names_and_patterns_stay_text_and_fit_a_phone(self):
        self.serve()
        pattern = "^[^<b>]" + "|".join(f"Tokyo2027a{letter}" for letter in "bcdefghijk")
        self.rig.worker(*CPU, "--name", MARKUP)
        self.rig.worker(*CPU, "--name", "W" * 64)
        self.rig.submit(pattern, "--max-cost", 5)
        self.visit(self.url)
        self.expect("#job-title h2", [pattern])
        self.page.wait_for_text("#job-title .note", MARKUP)
        self.expect("#workers td > :first-child", [MARKUP, "Idle", "W" * 64, "Idle"])
        self.assertEqual(self.page.evaluate("document.querySelectorAll('main img').length"), 0)
        colours = set()
        for width, scheme in ((320, "light"), (390, "dark"), (800, "light")):
            self.page.emulate(width, 800, scheme)
            wait_for(lambda: self.page.evaluate(OVERFLOW) == 0, f"the page to fit {width} px")
            colours.add(self.page.evaluate("getComputedStyle(document.body).backgroundColor"))
        self.assertEqual(len(colours), 2)

        self.page.type("#filter", "www")
        self.expect("#workers td:first-child > :first-child", ["W" * 64])
        self.page.type("#filter", "nobody&page=x")
        self.expect("#roster .empty", ["No worker matches."])
        self.assertEqual(self.page.complaints, [])

    def test_shows_trouble_that_a_cpu_cannot_have(self):
        self.serve()
        self.visit(self.url)
        devices = [
            {"id": "gpu0", "name": "H100", "temperature_celsius": 91, "power_watts": 650},
            {"id": "gpu1", "name": "H100", "temperature_celsius": 40, "problem": MARKUP},
        ]
        seen = {"last_seen_time": "2027-01-01T00:00:00Z"}
        workers = [
            seen | {"name": "a", "state": "WORKER_STATE_SET_ASIDE", "set_aside_reason": "It lied."},
            seen | {"name": "b", "state": "WORKER_STATE_WORKING", "devices": devices},
        ]
        listing = json.dumps({"total": 2, "page": 0, "page_size": 25, "items": workers})
        red = self.page.evaluate(f"""import("./workers.js").then((module) => {{
            module.showWorkers({listing}, false);
            return [...document.querySelectorAll("#workers .bad")].map((node) => node.innerText);
        }})""")
        self.assertEqual(red, ["It lied.", "Set aside", "gpu1: " + MARKUP, "91 °C\n650 W"])

    def test_says_when_the_coordinator_is_away_and_recovers(self):
        self.serve()
        job = self.rig.submit(NEVER)
        self.visit(self.url + "#" + job)
        self.coordinator.kill()
        self.page.wait_for_text("#alert", "cannot be reached")
        self.expect("#link, #job-title h2", ["Offline", NEVER])
        self.serve(port=urlsplit(self.url).port)
        self.expect("#link, #alert", ["Live"])

        self.rig.submit(STEADY)
        self.rig.client("cancel", job)
        self.rig.client("delete", job)
        self.page.wait_for_text("#job-title", "There is no such job")

    def test_takes_the_token_as_a_password(self):
        self.serve("--dashboard-token")
        token = (self.rig.state / "dashboard.token").read_text().strip()
        self.rig.submit(NEVER)
        self.visit(self.url.replace("//", f"//me:{token}@"))
        self.expect("#job-title h2", [NEVER])
        self.assertNotIn(token, self.page.evaluate("document.documentElement.outerHTML"))
