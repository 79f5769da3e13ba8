import sys

from corefsieve.cli import main

sys.exit(main())
