"""Fail on every warning of ``snakemake --lint``, except those that ask for a rule's environment.

All rules run in the one environment that requirements.txt pins. The text output is parsed because
Snakemake ignores ``--lint json``.
"""

import re
import subprocess
import sys

_IGNORED_TITLE = "Specify a conda environment or container for each rule."

command = [sys.executable, "-m", "snakemake", "--lint"]
output = subprocess.run(command, capture_output=True, text=True, check=False).stderr
sections = re.findall(r"^Lints for (.*):\n((?:    .*\n)+)", output, re.MULTILINE)
if not sections:  # the ignored warning is always there, unless the Snakefile failed to load
    sys.exit(output)
warnings = [
    f"{location}: {title}"
    for location, body in sections
    for title in re.findall(r"^    \* (.*):$", body, re.MULTILINE)
    if title != _IGNORED_TITLE
]
sys.exit("\n".join(warnings) or None)
