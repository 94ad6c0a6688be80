"""Write a PNG (https://www.w3.org/TR/png/) with no row filters.

Pillow always tries several filters on each row. On a plot that takes three times as long, for a file no smaller.
"""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH, RGBA = 8, 6


def encode(pixels: NDArray[np.uint8]) -> bytes:
    """Return the PNG file of an array of height × width × 4 bytes."""
    height, width, _ = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, BIT_DEPTH, RGBA, 0, 0, 0)
    no_filter = np.zeros((height, 1), np.uint8)
    rows = np.hstack([no_filter, pixels.reshape(height, -1)])
    data = zlib.compress(rows.data, zlib.Z_BEST_SPEED)
    return SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
