"""systemd reads the units without complaint."""

import re

from harness import ROOT
from recipes import RecipeCase, needs

UNITS = ROOT / "deploy/systemd"


@needs("systemd-analyze")
class SystemdTest(RecipeCase):
    def test_units_verify(self):
        for unit in UNITS.iterdir():
            # systemd looks for the command only where it would be installed.
            text = re.sub(r"(Exec\w+=[-+]*)tripfleet", rf"\1{self.bin}/tripfleet", unit.read_text())
            (self.folder / unit.name).write_text(text)
        verify = self.shell("systemd-analyze verify ./*.service")
        self.succeeds(verify)
        self.assertNotIn("tripfleet", verify.stderr())
