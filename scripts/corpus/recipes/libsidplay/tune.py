"""Writes a Commodore 64 tune. Arguments: the three voices' waveforms, as SID control bytes."""

import random
import struct
import sys

# At $1000: each frame copies its 25 bytes from the score at $1100 to the chip, for 1,024 frames.
PLAYER = bytes.fromhex(
    "a900 85fb a911 85fc 60"  # init: point $fb at the score
    "a018 b1fb 9900d4 88 10f8"  # play: copy
    "18 a5fb 6920 85fb 9002 e6fc"  # advance by 32
    "a5fc c991 f0dc 60"  # at the end, start again
)
random.seed(1)
score = b""
notes = [0, 0, 0]
for frame in range(1024):
    for voice, waveform in enumerate(sys.argv[1:]):
        length = 32 >> voice
        if frame % length == 0:
            notes[voice] = int(1100 * 2 ** (voice + random.choice([0, 2, 4, 7, 9]) / 12))
        gate = frame % length < length * 3 // 4
        control = int(waveform, 0) | gate
        score += struct.pack("<2H3B", notes[voice], 1024 + frame % 64 * 16, control, 0x28, 0x96)
    score += struct.pack("4B7x", 0, 40 + frame % 128, 0x83, 0x1F)
header = struct.pack(">4s7HI96x6x", b"PSID", 2, 124, 0x1000, 0x1000, 0x1009, 1, 1, 0)
sys.stdout.buffer.write(header + PLAYER.ljust(256, b"\0") + score)
