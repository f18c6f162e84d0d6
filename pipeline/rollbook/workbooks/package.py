"""The zip archive of XML parts that an xlsx or ods file is."""

import io
from collections.abc import Iterator
from typing import Literal
from xml.etree import ElementTree
from zipfile import ZipFile

from rollbook.workbooks.faults import check_limit, from_library, library_call

_MOST_PART_BYTES = 20_000_000  # of a part that is held whole


class Package:
    def __init__(self, content: bytes) -> None:
        self.content = content
        with library_call():
            self._archive = ZipFile(io.BytesIO(content))
        # zipfile stops at each part's declared size, so these can be trusted.
        self.sizes = {part.filename: part.file_size for part in self._archive.infolist()}

    def tree(self, part: str) -> ElementTree.Element:
        check_limit(self.sizes.get(part, 0), _MOST_PART_BYTES, "bytes of styles or settings")
        with library_call():
            return ElementTree.fromstring(self._archive.read(part))

    def events(self, part: str, *kinds: Literal["start", "end"]) -> Iterator[tuple[str, ElementTree.Element]]:
        with library_call():
            return from_library(ElementTree.iterparse(self._archive.open(part), kinds or ("end",)))

    def blocks(self, part: str, size: int) -> Iterator[bytes]:
        with library_call(), self._archive.open(part) as xml:
            while block := xml.read(size):
                yield block
