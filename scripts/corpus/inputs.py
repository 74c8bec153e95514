"""Input files that several workloads share, made once from the data of Debian packages."""

import csv
import io
import json
import subprocess
import tarfile
import tempfile
import wave
from collections.abc import Callable
from pathlib import Path

NEEDS: tuple[str, ...] = (
    "fortunes",
    "gnome-audio",
    "iso-codes",
    "libjpeg-turbo-progs",
    "pocketsphinx-testdata",
    "python-matplotlib-data",
    "wamerican",
)

SHARE = Path("/usr/share")
MATPLOTLIB = SHARE / "matplotlib/mpl-data"
PHOTO = MATPLOTLIB / "sample_data/grace_hopper.jpg"
LANGUAGES = SHARE / "iso-codes/json/iso_639-3.json"
SPEECH = SHARE / "pocketsphinx/test/data"


def english() -> bytes:
    topics = "art", "computers", "education", "law", "science", "songs-poems", "wisdom", "work"
    return b"".join((SHARE / "games/fortunes" / topic).read_bytes() for topic in topics)


def decoded_photo(*options: str) -> bytes:
    return subprocess.check_output(["djpeg", "-pnm", *options, str(PHOTO)])


def joined_sound(paths: list[Path]) -> bytes:
    """Joins WAV files of one sample format, under the plain 44-byte header."""
    result = io.BytesIO()
    with wave.open(result, "wb") as joined:
        for path in paths:
            with wave.open(str(path), "rb") as part:
                if path == paths[0]:
                    joined.setparams(part.getparams())
                joined.writeframes(part.readframes(part.getnframes()))
    return result.getvalue()


def language_table() -> bytes:
    text = io.StringIO()
    columns = "alpha_3", "name", "scope", "type", "inverted_name"
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(json.loads(LANGUAGES.read_bytes())["639-3"])
    return text.getvalue().encode()


def mixed_archive() -> bytes:
    """Text, markup, tables, samples and already compressed data, as in a typical backup."""
    paths = [
        SHARE / "games/fortunes/cookie",
        SHARE / "iso-codes/json/iso_3166-1.json",
        SHARE / "xml/iso-codes/iso_3166-2.xml",
        SHARE / "sounds/phone.wav",
        SPEECH / "tidigits/hmm/means",
        MATPLOTLIB / "images/matplotlib.svg",
        MATPLOTLIB / "sample_data/Stocks.csv",
        MATPLOTLIB / "sample_data/membrane.dat",
        MATPLOTLIB / "fonts/ttf/STIXGeneralItalic.ttf",
        PHOTO,
    ]
    result = io.BytesIO()
    with tarfile.open(fileobj=result, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for path in paths:
            member = tarfile.TarInfo(path.name)
            member.size = path.stat().st_size
            archive.addfile(member, io.BytesIO(path.read_bytes()))
    return result.getvalue()


FILES: dict[str, Callable[[], bytes]] = {
    "english.txt": english,
    "words.txt": (SHARE / "dict/american-english").read_bytes,
    "mixed.tar": mixed_archive,
    "photo.jpg": PHOTO.read_bytes,  # 512 by 600 pixels
    "photo.ppm": decoded_photo,
    "photo.pgm": lambda: decoded_photo("-grayscale"),
    "logo.png": (MATPLOTLIB / "sample_data/logo2.png").read_bytes,
    "drawing.svg": (MATPLOTLIB / "images/matplotlib.svg").read_bytes,
    # 16 kHz, 16 bits, mono
    "speech.wav": lambda: joined_sound(sorted((SPEECH / "librivox").glob("*.wav"))),
    # 44.1 kHz, 16 bits, stereo
    "music.wav": lambda: joined_sound(
        [SHARE / "sounds/startup3.wav", SHARE / "sounds/shutdown1.wav"]
    ),
    "languages.json": LANGUAGES.read_bytes,
    "languages.xml": (SHARE / "xml/iso-codes/iso_639-3.xml").read_bytes,
    "languages.csv": language_table,
    "regions.json": (SHARE / "iso-codes/json/iso_3166-2.json").read_bytes,
    "stocks.csv": (MATPLOTLIB / "sample_data/Stocks.csv").read_bytes,
}


def prepare(folder: Path) -> Path:
    """Makes the files that are missing. Several processes may do so at once."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in FILES.items():
        if not (folder / name).exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch) / name
                draft.write_bytes(make())
                draft.replace(folder / name)
    return folder
