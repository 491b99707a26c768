"""From a user's file to its bytes or text, whatever its compression and encoding."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa

from plopnet.errors import PlopnetError

MAX_BYTES = 2**32
BLOCK = 2**26

_UNPACKERS: dict[tuple[bytes, ...], Any] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\0",): lzma.open,
    (b"\x28\xb5\x2f\xfd",): lambda file: pa.CompressedInputStream(file, "zstd"),
}


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return as_utf8(read_bytes(path, limit), path).decode()


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The file's content, unpacked if it is gzip, bzip2, xz or zstd."""
    try:
        with path.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, path, limit)
            data = drain(file, path, limit)
    except (FileNotFoundError, ValueError):  # the latter for a name that no file can have
        raise PlopnetError(f"There is no file {str(path)!r}. Check the path.") from None
    except OSError as error:
        raise PlopnetError(f"Cannot read {path}: {error.strerror}. Give a file that you can open.") from error
    for marks, unpacker in _UNPACKERS.items():
        if data.startswith(marks):
            try:
                return drain(unpacker(io.BytesIO(data)), path, limit)
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise damaged(path, error) from error
    return data


def drain(file: Any, path: Path, limit: int = MAX_BYTES) -> bytes:
    """All that a stream holds, which may be far more than its packed size."""
    blocks: list[bytes] = []
    while block := file.read(BLOCK):
        blocks.append(block)
        _check_size(sum(map(len, blocks)), path, limit)
    return b"".join(blocks)


def as_utf8(data: bytes, path: Path) -> bytes:
    if data.isascii() and b"\0" not in data:  # nothing to decode
        return data
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data))
    if found["encoding"] is None:
        raise PlopnetError(f"{path} is not text. If it is meant to be, save it again as UTF-8.")
    return data.decode(found["encoding"], errors="replace").encode()


def damaged(path: Path, error: Exception) -> PlopnetError:
    reason = " ".join(str(error).split())[:120].rstrip(".")
    return PlopnetError(f"{path} is damaged or cut short ({reason}). Save or fetch it again.")


def _check_size(size: int, path: Path, limit: int) -> None:
    if size > limit:
        raise PlopnetError(f"{path} holds more than {limit / 2**20:,g} MiB. Give a smaller file.")
