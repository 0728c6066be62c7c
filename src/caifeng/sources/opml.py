"""Lists of feeds, as feed readers export them."""

from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from caifeng.errors import CaifengError
from caifeng.text.decoding import decode

STARTERS = Path(__file__).with_name("starter_feeds.opml")
_LARGEST = 2 * 2**20


def read_opml(file: Path) -> list[tuple[str, str]]:
    """The name and address of each feed, in folders or not."""
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST + 1)
    except OSError as error:
        raise CaifengError(f"{file} cannot be read: {error.strerror}.") from None
    if len(data) > _LARGEST:
        raise CaifengError(f"{file} is over {_LARGEST >> 20} MB, too large for a list of feeds.")
    # Read as HTML, because exports are often not well-formed: a bare & in an address is common.
    outlines = [node.attributes for node in LexborHTMLParser(decode(data)).css("outline[xmlurl]")]
    if not outlines:
        raise CaifengError(f'{file} lists no feeds. An OPML file has a line <outline xmlUrl="..."/> for each.')
    return [(one.get("title") or one.get("text") or "", one["xmlurl"] or "") for one in outlines]
