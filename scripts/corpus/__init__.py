"""Real programs, built from Debian's source packages, on which estimates are scored."""

import os

# No script may time an answer from the command's cache, or leave one in the user's home.
os.environ["STATICPROF_CACHE_MIB"] = "0"
