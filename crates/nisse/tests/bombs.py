"""Writes small files that would be huge if they were believed, into the folder given."""

import gzip
import lzma
import struct
import sys
import zipfile
import zlib
from pathlib import Path

FOLDER = Path(sys.argv[1])
MIB = bytes(1 << 20)


def write(name: str, content: bytes) -> None:
    (FOLDER / name).write_bytes(content)


def deflated(piece: bytes, times: int) -> bytes:
    """A zlib stream of a piece many times over, for the cost of packing it once. Its checksum is missing."""
    packer = zlib.compressobj(wbits=-15)
    return b"\x78\x9c" + (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)) * times + b"\x03\x00"


def zipped(name: str, parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(FOLDER / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return (FOLDER / name).read_bytes()


def crowded_zip(count: int) -> bytes:
    local = b"PK\x03\x04" + struct.pack("<5H3I2H", 20, 0, 0, 0, 33, 0, 0, 0, 1, 0) + b"a"
    entry = b"PK\x01\x02" + struct.pack("<6H3I5H2I", 20, 20, 0, 0, 0, 33, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0)
    directory = b"".join(entry + b"%06x" % number for number in range(count))
    end = b"PK\x06\x06" + struct.pack("<Q2H2I4Q", 44, 45, 45, 0, 0, count, count, len(directory), len(local))
    end += b"PK\x06\x07" + struct.pack("<IQI", 0, len(local) + len(directory), 1)
    return local + directory + end + b"PK\x05\x06" + bytes(4) + b"\xff" * 12 + bytes(2)


def crowded_7z(count: int) -> bytes:
    header = b"\x01\x05\xff" + struct.pack("<Q", count) + bytes(count)
    start = struct.pack("<QQI", 0, len(header), zlib.crc32(header))
    return b"7z\xbc\xaf\x27\x1c\x00\x04" + struct.pack("<I", zlib.crc32(start)) + start + header


def png(side: int, pixels: bytes) -> bytes:
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0), b"IDAT" + pixels, b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def jpeg(side: int) -> bytes:
    frame = b"\xff\xc0\x00\x0b\x08" + struct.pack(">2H", side, side) + b"\x01\x01\x11\x00"
    scan = b"\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00"
    return b"\xff\xd8\xff\xdb\x00\x43\x00" + b"\x01" * 64 + frame + scan + bytes(64) + b"\xff\xd9"


def tiff(side: int) -> bytes:
    tags = {256: side, 257: side, 258: 8, 259: 1, 262: 1, 273: 8, 277: 1, 278: side, 279: 64}
    fields = b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\x00" + struct.pack("<IH", 8, len(tags)) + fields + bytes(68)


def stream(keys: bytes, content: bytes) -> bytes:
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (keys, len(content), content)


def pdf(content: bytes, picture: bytes = b"null") -> bytes:
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</P 5 0 R>>>>>>"
    bodies = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[3 0 R]/Count 1>>", page, content, picture]
    file, table = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return file + table + b"trailer<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % len(file)


inner = zipped("zeros.zip", {"zeros": MIB * 32})
for _ in range(6):
    inner = zipped("nested.zip", {f"{number}.zip": inner for number in range(4)})
relation = b'<Relationships><Relationship Id="1" Type="/officeDocument" Target="word/document.xml"/></Relationships>'
for name, filling in [("blank.docx", b" " * (40 << 20)), ("deep.docx", b"<tbl>" * 1_000_000)]:
    zipped(name, {"_rels/.rels": relation, "word/document.xml": b"<document><body>" + filling})
write("zeros.gz", gzip.compress(MIB) * 4096)
write("zeros.xz", lzma.compress(MIB, preset=0) * 4096)
write("crowded.zip", crowded_zip(1_000_000))
write("crowded.7z", crowded_7z(4_000_000))

pixels = deflated(bytes(30_001 * 100), 300)
write("real.png", png(30_000, pixels))
write("declared.png", png(2_000_000_000, deflated(b"", 1)))
write("declared.jpg", jpeg(65_000))
write("declared.tif", tiff(60_000))
keys = b"/Subtype/Image/Width 30000/Height 30000/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
write("picture.pdf", pdf(stream(b"", b"595 0 0 842 0 0 cm /P Do"), stream(keys, pixels)))
write("blank.pdf", pdf(stream(b"/Filter/FlateDecode", deflated(b" " * (1 << 20), 4096))))

write("deep xml.xml", b"<a>" * 1_000_000)
write("deep html.html", b"<div>" * 100_000 + b"hay")
write("deep json.json", b"[" * 1_000_000)
write("deep.rtf", b"{\\rtf1" + b"{" * 1_000_000)
