"""python launch.py CORES COMMAND...: run COMMAND on CORES cores, and report its resource usage.

The last line of standard error is a JSON array of wall seconds, CPU seconds and peak megabytes. A process inherits its
parent's peak memory, so the parent must be a minimal script such as this one.
"""

import json
import os
import subprocess
import sys
import time

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
peak_megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(
    "\n" + json.dumps([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_megabytes]), file=sys.stderr
)
sys.exit(os.waitstatus_to_exitcode(status))
