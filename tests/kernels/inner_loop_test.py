"""Checks the compiled inner loop of each kernel, for each architecture in the build.

A change of source or compiler that costs speed shows here, without a GPU. The budgets are about
1% above what nvcc 13.0 gives.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter

KEYS_PER_PASS = 4
DES_ROUNDS_PER_PASS = 16
SKIPPED = 77
# These share the ALU pipe, which is the one that SHA-1 fills.
ALU = {"LOP3", "SHF", "LEA", "IADD3", "IADD", "ISETP", "IMNMX", "VIMNMX", "VIMNMX3", "VIADDMNMX"}
ALU |= {"SEL", "MOV", "PRMT", "PLOP3"}
DES = ("DES", "any")
# For each key on sm_120, which needs the most: (all instructions, those on the ALU pipe). The loop of the third kind of gate has
# code for six windows, of which one or two run.
BUDGETS = {
    ("Short", "range"): (444, 245),
    ("Short", "window"): (456, 255),
    ("Short", "windows"): (654, 391),
    ("Long", "range"): (393, 208),
    ("Long", "window"): (405, 217),
    ("Long", "windows"): (605, 354),
    ("Sc15", "range"): (395, 210),
    ("Sc15", "window"): (409, 221),
    ("Sc15", "windows"): (609, 358),
    DES: (288, 206),  # For each round of 32 keys.
}
# How many fewer the others need for SHA-1.
SAVED = {"sm_90": (4, 8), "sm_100": (1, 8)} | {f"sm_{n}": (3, 4) for n in (75, 80, 86, 89)}


def kernels(library):
    """Yields the architecture, the key of BUDGETS and the instructions of each Scan kernel."""
    listing = subprocess.check_output(["cuobjdump", "-sass", library], text=True)
    for part in listing.split("code for ")[1:]:
        for function in part.split("Function : ")[1:]:
            name = re.match(r"\S*4sha14ScanINS0_\d(\w+?)ELNS_8GateKindE(\d)", function)
            if name:
                key = name[1], ("range", "window", "windows")[int(name[2])]
            elif re.match(r"\S*3des4Scan", function):
                key = DES
            else:
                continue
            lines = re.findall(r"/\*([0-9a-f]{4,})\*/\s+(?:@!?U?P\d\s+)?(.*?);", function)
            yield part.split()[0], key, [(int(at, 16), op) for at, op in lines]


def inner_loop(code):
    """The longest stretch that a branch goes back over."""
    branches = [(re.match(r"BRA.* 0x([0-9a-f]+)", op), at) for at, op in code]
    start, end = max(((int(m[1], 16), at) for m, at in branches if m), key=lambda s: s[1] - s[0])
    return [op for at, op in code if start <= at <= end]


def faults(arch, key, loop):
    names = Counter(re.match(r"\w+", op)[0] for op in loop)
    units = DES_ROUNDS_PER_PASS if key == DES else KEYS_PER_PASS
    total = len(loop) / units
    alu = sum(names[name] for name in ALU) / units
    print(f"{total:6.1f} instructions, {alu:5.1f} on the ALU", end="")
    saved = (0, 0) if key == DES else SAVED.get(arch, (0, 0))
    budget = [limit - fewer for limit, fewer in zip(BUDGETS[key], saved, strict=True)]
    if total < 0.9 * budget[0]:
        yield "this is not the inner loop, or the budget can be lowered"
    if total > budget[0] or alu > budget[1]:
        yield f"over the budget of {budget}"
    if names["LDL"] or names["STL"]:
        yield "registers spill"
    cheap_adds = [op for op in loop if re.match(r"IMAD R\w+, R[\w.]+, (UR|c\[)", op)]
    if key != DES and len(cheap_adds) / units < 150:
        yield "additions do not have `one` as a uniform or constant operand"


def main():
    if not (shutil.which("cuobjdump") and shutil.which("nvdisasm")):
        print("Skipped: cuobjdump and nvdisasm are not on PATH.")
        return SKIPPED
    failed = False
    seen = Counter()
    for arch, key, code in kernels(sys.argv[1]):
        seen[arch] += 1
        print(f"{arch:7}{key[0]:6}{key[1]:8}", end="")
        found = list(faults(arch, key, inner_loop(code)))
        print("".join(f"; FAILED: {fault}" for fault in found))
        failed |= bool(found)
    if set(seen.values()) != {len(BUDGETS)}:
        print(f"FAILED: expected {len(BUDGETS)} kernels for each architecture, found {seen}")
        failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
