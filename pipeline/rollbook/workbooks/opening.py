"""Open a workbook by what it holds, whatever its name says."""

from rollbook.workbooks.faults import OTHER_KIND, UnreadableError
from rollbook.workbooks.model import Workbook
from rollbook.workbooks.package import Package

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def open_workbook(content: bytes) -> Workbook:
    """Each format's library is loaded only when it is needed. The caller limits `unpacked_sizes` first."""
    if content.startswith(XLS_START):
        from rollbook.workbooks.xls import open_xls

        return open_xls(content)
    package = Package(content)
    if "META-INF/manifest.xml" in package.sizes:
        from rollbook.workbooks.ods import open_ods

        return open_ods(package)
    if "_rels/.rels" in package.sizes:
        from rollbook.workbooks.xlsx import Xlsx

        return Xlsx(package)
    raise UnreadableError(*OTHER_KIND)


def unpacked_sizes(content: bytes) -> dict[str, int]:
    return {"": len(content)} if content.startswith(XLS_START) else Package(content).sizes
