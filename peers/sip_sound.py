"""Telephone speech for the SIP peers: 8 kHz samples, their mu-law bytes and their edges."""

import array
import bisect
import subprocess
import wave
from collections.abc import Sequence
from pathlib import Path

RATE = 8000
FRAME = RATE // 50
WINDOW = RATE // 100
# -45 dBFS, where the tester's documentation puts the edges of speech.
AUDIBLE_POWER = 32768**2 * 10**-4.5


def from_mu_law(byte: int) -> int:
    bits = ~byte & 0xFF
    size = ((((bits & 15) << 3) + 132) << (bits >> 4 & 7)) - 132
    return -size if bits & 128 else size


BYTES_BY_LEVEL = sorted(range(256), key=from_mu_law)
LEVELS = [from_mu_law(byte) for byte in BYTES_BY_LEVEL]


def to_mu_law(samples: Sequence[int]) -> bytes:
    return bytes(BYTES_BY_LEVEL[min(bisect.bisect_left(LEVELS, sample), 255)] for sample in samples)


def audible_windows(samples: Sequence[int]) -> list[int]:
    """Where each audible 10 ms starts."""
    starts = range(0, len(samples), WINDOW)
    return [at for at in starts if sum(sample**2 for sample in samples[at : at + WINDOW]) / WINDOW > AUDIBLE_POWER]


def silence(seconds: float) -> list[int]:
    return [0] * int(seconds * RATE)


def read_wav(path: Path) -> tuple[int, list[int]]:
    with wave.open(str(path)) as file:
        return file.getframerate(), array.array("h", file.readframes(file.getnframes())).tolist()


def write_wav(path: Path, samples: Sequence[int]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(array.array("h", samples).tobytes())


def spoken(text: str, folder: Path) -> list[int]:
    """It is audible from its first sample."""
    path = folder / "spoken.wav"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", path, text], check=True)
    rate, fine = read_wav(path)
    starts = (at * rate // RATE for at in range(len(fine) * RATE // rate))
    samples = [sum(fine[start : start + 3]) // 3 for start in starts]
    audible = audible_windows(samples)
    return samples[audible[0] : audible[-1] + WINDOW]
