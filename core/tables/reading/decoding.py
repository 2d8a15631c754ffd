"""Bytes to UTF-8 text, and the refusal of what is not a text table."""

import codecs
import re

import chardet
import numpy as np

from ...messages import InputError, quoted

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "mac_roman": "Western European (Mac)",
}
# Each further candidate makes the guess worse on short files, so the rest must be chosen.
_GUESSED = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5",
    "cp1252",
]
_SAMPLE_BYTES = 100_000
_SAME_AS = {"ascii": "utf_8", "utf_8_sig": "utf_8", "big5hkscs": "cp950"}

_OTHER_FORMATS = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*",
    "a PDF document": rb"%PDF-",
    "a compressed archive": rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY",
    "a Parquet file": rb"PAR1\x15",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|meta|head)[\s>]",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[)',
}
_REMEDY = "Save the table as CSV or as an Excel workbook, and upload that."


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line ends, and the encoding it was in."""
    for description, signature in _OTHER_FORMATS.items():
        if re.match(signature, data[:1024], re.DOTALL):
            raise InputError(f"This file is {description}, not a table. {_REMEDY}")
    if encoding is None:
        guess = chardet.detect(_telling_part(data), include_encodings=_GUESSED, compat_names=False)[
            "encoding"
        ]
        if guess is None:
            raise InputError(
                f"This file is not text in a known encoding. {_REMEDY} "
                "If it is text, choose its encoding."
            )
        codec = codecs.lookup(guess).name.replace("-", "_")
        encoding = _SAME_AS.get(codec, codec)
    text = data if encoding == "utf_8" and data.isascii() else _recode(data, encoding)
    start = text[:4096]
    if len(re.findall(rb"[\x01-\x08\x0e-\x19\x1c-\x1e]|\x00+", start)) > 2 + len(start) / 20:
        raise InputError(
            f"This file holds binary data, not text. {_REMEDY} "
            "If it is text, choose another encoding."
        )
    if b"\r" in text:
        text = (
            re.sub(rb"\r+\n", b"\n", text) if b"\r\r\n" in start else text.replace(b"\r\n", b"\n")
        )
        text = text.replace(b"\r", b"\n")
    for filler in (b"\x00", b"\x1a"):  # left by fixed-width and DOS exports
        if filler in text:
            text = text.replace(filler, b"")
    return text.removeprefix(codecs.BOM_UTF8), encoding


def _telling_part(data: bytes) -> bytes:
    """The words that are not ASCII. Thousands of numbers would drown a short Chinese header."""
    start = data[:_SAMPLE_BYTES]
    if b"\x00" in start or data.isascii():  # UTF-16 and binary data have no words to pick
        return start
    first = max(0, int((np.frombuffer(data, np.uint8) > 127).argmax()) - 20)
    words = re.split(rb"[\s,;]+", data[first : first + _SAMPLE_BYTES])
    whole = words if first + _SAMPLE_BYTES >= len(data) else words[:-1] or words
    return b" ".join(word for word in whole if not word.isascii()) or start


def _recode(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"This file cannot be read as {quoted(ENCODINGS.get(encoding, encoding))}. "
            "Choose another encoding, or save the file as UTF-8."
        ) from error
