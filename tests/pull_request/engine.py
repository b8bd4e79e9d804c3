"""A stand-in for a model. It reports each added line that ends in `# SPECIALTY SEVERITY: text`.

ENGINE_FAILS names a specialty that gets an error, ENGINE_MISSES a word of the texts to overlook, and
ENGINE_DECIDES is the answer to a curator's prompt.
With ENGINE_WAITS, a folder, it leaves its process id there and waits for a file named `go`.
"""

import json
import os
import re
import sys
import time

# By the last word of the first line of the prompt.
SPECIALTIES = {"design.": "quality", "vulnerabilities.": "security", "memory.": "performance"}

prompt = sys.stdin.read()
if prompt.startswith("You are the curator"):
    print(os.environ["ENGINE_DECIDES"])
    sys.exit()

specialty = SPECIALTIES[prompt.partition("\n")[0].split()[-1]]
if specialty == os.environ.get("ENGINE_FAILS"):
    sys.exit("out of credit")
if folder := os.environ.get("ENGINE_WAITS"):
    open(f"{folder}/{os.getpid()}", "w").close()
    while not os.path.exists(f"{folder}/go"):
        time.sleep(0.02)

findings = [
    {"file": section.partition("\n")[0], "line_start": int(line), "severity": severity, "issue": text}
    for section in prompt.split("\n## Change to ")[1:]
    for line, severity, text in re.findall(rf"^ *(\d+) \+.*# {specialty} (\w+): (.*)", section, re.MULTILINE)
    if os.environ.get("ENGINE_MISSES", "\0") not in text
]
print(json.dumps({"findings": findings}))
