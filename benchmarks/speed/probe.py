"""python -m benchmarks.speed.probe MODULE:FUNCTION ARGUMENT...: print the function's result as JSON."""

import json
import pkgutil
import sys

print(json.dumps(pkgutil.resolve_name(sys.argv[1])(*sys.argv[2:])))
