"""Writes a ProTracker module. Arguments: channels (4 or 8), patterns, and a 16-bit WAV file to sample."""

import random
import struct
import sys

channels, patterns = map(int, sys.argv[1:3])
with open(sys.argv[3], "rb") as file:
    sound = file.read()[45::4]
PERIODS = 856, 762, 678, 570, 508, 428, 381, 339, 285, 254
# None, arpeggio, vibrato, volume slide and volume.
EFFECTS = 0, 0, 0, 0x047, 0x463, 0xA02, 0xC28

random.seed(1)
data = bytes(20)
for sample in range(31):
    data += struct.pack(">22xHxBHH", 4000 * (sample < 8), 48, 0, 4000 if sample < 4 else 1)
data += bytes([patterns, 0, *range(patterns)]).ljust(130, b"\0")
data += b"M.K." if channels == 4 else b"8CHN"
for _ in range(patterns * 64 * channels):
    period, sample = (random.choice(PERIODS), random.randint(1, 8)) if random.random() < 0.3 else (0, 0)
    data += struct.pack(">2H", period, sample << 12 | random.choice(EFFECTS))
sys.stdout.buffer.write(data + sound[20000:84000])
