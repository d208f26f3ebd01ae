import sys

from rondel.cli import main

sys.exit(main())
