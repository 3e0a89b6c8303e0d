"""The tarball and the .deb, and what the executable asks of the machine that runs it."""

import platform
import shlex
from pathlib import Path

from harness import ROOT
from recipes import RecipeCase, needs

CHECK = ROOT / "scripts/check_portable.sh"


@needs("dpkg-shlibdeps")
class PackagesTest(RecipeCase):
    def check_portable(self, *words):
        return self.shell(shlex.join(map(str, [CHECK, *words])))

    def test_executable_needs_only_glibc(self):
        # Releases are built on Debian 12. A newer system's own archives ask for a newer glibc.
        floor = ["2.35"] if platform.libc_ver()[1] == "2.36" else []
        self.succeeds(self.check_portable(self.rig.executable, *floor))

    def test_portability_check_can_fail(self):
        for words, text in [([self.rig.executable, "2.17"], "not 2.17"), (["/bin/bash"], "tinfo")]:
            check = self.check_portable(*words)
            self.assertEqual(check.wait(), 1)
            self.assertIn(text, check.stdout())

    def test_both_packages_are_whole_and_find_a_tripcode(self):
        self.succeeds(
            self.shell(
                'cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD/dist"\n'
                "dpkg-deb --extract dist/*.deb deb\n"
                "mkdir tar && tar -xf dist/*.tar.gz -C tar --strip-components 1",
                BUILD=str(Path(self.rig.executable).parent),
            )
        )
        depends = self.succeeds(self.shell("dpkg-deb --field dist/*.deb Depends"))
        self.assertRegex(depends, r"\Alibc6 \(>= [0-9.]+\)\n\Z")
        for prefix in self.folder / "deb/usr", self.folder / "tar":
            self.rig.executable = str(prefix / "bin/tripfleet")
            self.assert_sound(self.rig.json("search", "Tok", "--devices", "cpu"))
            for path, text in {
                "bin/tripfleet-rented": "TRIPFLEET_IDLE",
                "lib/systemd/system/tripfleet-worker.service": "ExecStart",
                "share/bash-completion/completions/tripfleet": "--join-file",
                "share/zsh/vendor-completions/_tripfleet": "#compdef",
                "share/fish/vendor_completions.d/tripfleet.fish": "join-file",
                "share/tripfleet/proto/tripfleet/v1/job.proto": "message Hit",
                "share/doc/tripfleet/copyright": "The tripfleet authors",
            }.items():
                self.assertIn(text, (prefix / path).read_text(), path)
            notices = (prefix / "share/doc/tripfleet/THIRD-PARTY-NOTICES").read_text()
            for name in "libgrpc-dev", "libssl-dev", "libcli11-dev", "libcrypt-dev", "libstdc++":
                self.assertIn(f"======== {name}", notices)
            self.assertIn("TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION", notices)
