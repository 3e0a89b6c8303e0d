"""examples/client.py."""

import re

from harness import sha1_tripcode
from recipes import RecipeCase


class PythonExampleTest(RecipeCase):
    def test_finds_each_pattern_and_reports_a_bad_one(self):
        hits = re.findall(r"^(\S{12}) #(\S+)$", self.run_example("client.py"), re.MULTILINE)
        self.assertTrue(any(tripcode.startswith("Tok") for tripcode, _ in hits), hits)
        self.assertTrue(any("neko" in tripcode for tripcode, _ in hits), hits)
        for tripcode, key in hits:
            self.assertEqual(sha1_tripcode(key), tripcode)

        bad = self.shell(
            "PYTHONPATH=tripfleet-stubs examples/client.py tripfleet-credentials 'a[b'"
        )
        self.assertEqual(bad.wait(), 1)
        self.assertRegex(bad.stderr(), r"\A[^\n]*a\[b[^\n]*\n\Z")
