"""Writes shared libraries that hold no code: each symbol is the absolute address of a callback."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from struct import Struct, pack

_HEADER = Struct("<16sHHIQQQIHHHHHH")
_SEGMENT = Struct("<IIQQQQQQ")
_SYMBOL = Struct("<IBBHQQ")
_ET_DYN = 3
_PT_LOAD, _PT_DYNAMIC, _PT_GNU_STACK = 1, 2, 0x6474E551
_DT_NEEDED, _DT_HASH, _DT_STRTAB, _DT_SYMTAB, _DT_STRSZ, _DT_SYMENT = 1, 4, 5, 6, 10, 11
_DT_SONAME = 14
_READ_WRITE = 6
_GLOBAL_FUNCTION = 0x12
_SHN_ABS = 0xFFF1  # since 2.28, glibc leaves such a symbol's value as it is
_SEGMENTS = 3
_MFD_CLOEXEC = 1


def load_stand_in(names: Sequence[str], symbols: Mapping[str, int]) -> None:
    """From now on, the loader gives these symbols to whoever asks for a library by these names."""
    first, *others = names
    _load(library(first, symbols))
    for name in others:  # a lookup in a library goes on to those that it needs
        _load(library(name, {}, needs=[first]))


def _load(image: bytes) -> None:
    # The loader knows a library by its path too, so the descriptor stays open and is never reused.
    # Portable builds of Python lack os.memfd_create.
    descriptor = ctypes.CDLL(None).memfd_create(b"glsim", _MFD_CLOEXEC)
    os.write(descriptor, image)
    ctypes.CDLL(f"/proc/self/fd/{descriptor}", os.RTLD_GLOBAL)


def library(name: str, symbols: Mapping[str, int], needs: Sequence[str] = ()) -> bytes:
    """A 64-bit ELF file for this machine: headers, dynamic section, symbols, hashes, strings."""
    strings, places = bytearray(b"\0"), {}
    for text in (name, *needs, *symbols):
        places[text] = len(strings)
        strings += text.encode() + b"\0"
    table = bytes(_SYMBOL.size) + b"".join(
        _SYMBOL.pack(places[symbol], _GLOBAL_FUNCTION, 0, _SHN_ABS, address, 0)
        for symbol, address in symbols.items()
    )
    hashes = _hash_table(list(symbols))

    dynamic_at = _HEADER.size + _SEGMENTS * _SEGMENT.size
    table_at = dynamic_at + 16 * (len(needs) + 7)
    hashes_at = table_at + len(table)
    strings_at = hashes_at + len(hashes)
    tags = [
        *((_DT_NEEDED, places[needed]) for needed in needs),
        (_DT_SONAME, places[name]),
        (_DT_SYMTAB, table_at),
        (_DT_SYMENT, _SYMBOL.size),
        (_DT_HASH, hashes_at),
        (_DT_STRTAB, strings_at),
        (_DT_STRSZ, len(strings)),
        (0, 0),
    ]
    dynamic = b"".join(pack("<QQ", *tag) for tag in tags)
    segments = (
        _segment(_PT_LOAD, 0, strings_at + len(strings), os.sysconf("SC_PAGESIZE"))
        + _segment(_PT_DYNAMIC, dynamic_at, len(dynamic), 8)
        + _segment(_PT_GNU_STACK, 0, 0, 16)  # without it, the stack would be made executable
    )
    return _header() + segments + dynamic + table + hashes + strings


def _header() -> bytes:
    with Path("/proc/self/exe").open("rb") as program:
        identity, _, machine, version, *_, flags = _HEADER.unpack(program.read(_HEADER.size))[:8]
    sizes = (_HEADER.size, _SEGMENT.size, _SEGMENTS, 0, 0, 0)
    return _HEADER.pack(identity, _ET_DYN, machine, version, 0, _HEADER.size, 0, flags, *sizes)


def _segment(kind: int, start: int, size: int, alignment: int) -> bytes:
    return _SEGMENT.pack(kind, _READ_WRITE, start, start, start, size, size, alignment)


def _hash_table(names: list[str]) -> bytes:
    buckets, chains = [0] * (len(names) | 1), [0]
    for index, name in enumerate(names, 1):
        bucket = _hash(name) % len(buckets)
        chains.append(buckets[bucket])
        buckets[bucket] = index
    words = (len(buckets), len(chains), *buckets, *chains)
    return pack(f"<{len(words)}I", *words)


def _hash(name: str) -> int:
    """That of the System V ABI."""
    value = 0
    for byte in name.encode():
        value = (value << 4) + byte
        value = (value ^ value >> 24 & 0xF0) & 0x0FFFFFFF
    return value
