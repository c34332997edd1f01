"""The date, rating and keywords in an XMP document."""

from contextlib import suppress
from json import detect_encoding
from xml.parsers import expat

from .dates import Date, first_date
from .tags import Tags

OWN_NAMESPACE = "urn:morelike:xmp/"
_SUBJECT = "http://purl.org/dc/elements/1.1/subject"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#RDF"
_ORIGINAL = ("exif/1.0/DateTimeOriginal", "photoshop/1.0/DateCreated")
_DIGITIZED = ("exif/1.0/DateTimeDigitized", "xap/1.0/CreateDate")


def read_xmp(document: bytes) -> tuple[Date | None, Tags]:
    """A document that is damaged or cut short gives what comes before the flaw."""
    properties: dict[str, str] = {}
    open_elements: list[str] = []
    keywords: list[str] = []

    # Deeper down are the properties of other documents, such as a collage's ingredients.
    def is_below_rdf(levels: int) -> bool:
        return len(open_elements) > levels and open_elements[-1 - levels] == _RDF

    def is_keyword() -> bool:
        return is_below_rdf(4) and open_elements[-3] == _SUBJECT

    def start(name: str, attributes: dict[str, str]) -> None:
        open_elements.append(name)
        if is_below_rdf(1):
            properties.update(attributes)
        elif is_below_rdf(2):
            properties[name] = ""
        elif is_keyword():
            keywords.append("")

    def add_text(text: str) -> None:
        if is_below_rdf(2) and len(properties[open_elements[-1]]) < 1000:
            properties[open_elements[-1]] += text
        elif is_keyword():
            keywords[-1] += text

    parser = expat.ParserCreate(namespace_separator="")
    parser.StartElementHandler, parser.CharacterDataHandler = start, add_text
    parser.EndElementHandler = lambda _: open_elements.pop()
    with suppress(expat.ExpatError):
        parser.Parse(document.decode(detect_encoding(document), "replace").lstrip(), True)
    originals, others = (
        [properties.get(f"http://ns.adobe.com/{name}", "") for name in names]
        for names in (_ORIGINAL, _DIGITIZED)
    )
    rating = properties.get("http://ns.adobe.com/xap/1.0/Rating", "")
    if rating == properties.get(f"{OWN_NAMESPACE}RepeatedRating"):
        rating = ""  # only a copy of the photo's, which may have changed since
    return first_date(originals, others), Tags.of([rating], keywords)
