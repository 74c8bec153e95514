# Mono speech, at twice its sampling rate since the example's bit rate needs that.
python3 - "$DATA/speech.wav" <<'END'
import sys, wave
with wave.open(sys.argv[1]) as source, wave.open("speech.wav", "w") as result:
    result.setparams(source.getparams()._replace(framerate=32000))
    result.writeframes(b"".join(source.readframes(1) * 2 for _ in range(source.getnframes())))
END
for copy in {1..3}; do "$PROGRAM" speech.wav speech.mp2 > /dev/null; done
cksum < speech.mp2
