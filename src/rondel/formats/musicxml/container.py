"""The XML in a MusicXML file, which may be zipped."""

import io
import re
import zipfile
import zlib
from html import unescape
from xml.etree.ElementTree import Element, ParseError, fromstring

from rondel.errors import RondelError, require
from rondel.files import MAX_BYTES
from rondel.music.score import MAX_NOTES, TOO_MANY_NOTES

CONTAINER = "META-INF/container.xml"
MAX_ELEMENTS = 40 * MAX_NOTES


def parsed(data: bytes) -> Element:
    try:
        content = _unzipped(data) if data.startswith(b"PK") else data
        tags = content.replace(b"\0", b"")  # it may be in UTF-16
        require(tags.count(b"</note>") <= MAX_NOTES and tags.count(b"<") <= MAX_ELEMENTS, TOO_MANY_NOTES)
        root = fromstring(content.lstrip(b" \t\r\n") if tags == content else content)
    except RondelError:
        raise
    except (ParseError, ValueError, LookupError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise RondelError(f"it cannot be read as MusicXML: {str(error)[:120]}") from error
    require(root.tag in ("score-partwise", "score-timewise"), "it cannot be read as MusicXML: it holds no score")
    return root


def _unzipped(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if not name.startswith("META-INF") and name != "mimetype"]
        # The container file that should name the score is often not well-formed.
        listing = archive.open(CONTAINER).read(2**16) if CONTAINER in archive.namelist() else b""
        paths = re.findall(r"full-path=([\"'])(.+?)\1", listing.decode(errors="replace"))
        named = [name for _, path in paths if (name := unescape(path)) in names]
        chosen = (
            named[0] if named else max(names, key=lambda name: (name.endswith("xml"), archive.getinfo(name).file_size))
        )
        require(
            archive.getinfo(chosen).file_size <= MAX_BYTES,
            f"unpacked, it is larger than the limit of {MAX_BYTES >> 20} MB",
        )
        with archive.open(chosen) as file:
            return file.read(MAX_BYTES)  # whatever size it claims


def zipped(text: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("mimetype"), "application/vnd.recordare.musicxml")
        listing = '<container><rootfiles><rootfile full-path="score.musicxml"/></rootfiles></container>'
        for name, own in {CONTAINER: listing, "score.musicxml": text}.items():
            archive.writestr(zipfile.ZipInfo(name), own, zipfile.ZIP_DEFLATED)
    return content.getvalue()
