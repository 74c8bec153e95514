"""Real programs, built from Debian's source packages, on which estimates are scored."""
