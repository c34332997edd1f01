"""Gives keywords to other programs: in XMP sidecars, and inside copies. No original changes."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from ..features.decoding.tags import Tags
from ..features.decoding.xmp import OWN_NAMESPACE
from ..features.errors import MorelikeError
from .disk import replace_contents
from .photos import Photo

MOST_SIDECAR_BYTES = 64 << 20
EMBEDDING_FORMATS = ("jpeg", "png", "tiff", "webp")
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "http://purl.org/dc/elements/1.1/"
# Where one of these lists exists, darktable or digiKam reads it in place of dc:subject.
_OTHER_LISTS = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "Xmp.lr.hierarchicalSubject",
    "{http://www.digikam.org/ns/1.0/}TagsList": "Xmp.digiKam.TagsList",
}
_EMPTY = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{_RDF[1:-1]}">
  <rdf:Description rdf:about="" xmlns:dc="{_DC}" xmlns:xmp="http://ns.adobe.com/xap/1.0/"%s/>
 </rdf:RDF>
</x:xmpmeta>"""
# darktable takes a sidecar without a rating to mean that the photo has none.
_RATING = f' xmlns:morelike="{OWN_NAMESPACE}" xmp:Rating="{{0}}" morelike:RepeatedRating="{{0}}"'


@dataclass
class Written:
    sidecars: list[Path] = field(default_factory=list)  # made or changed
    unchanged: int = 0  # had their keywords already
    left_alone: dict[Path, str] = field(default_factory=dict)  # with the reason
    cancelled: bool = False


def write_sidecars(
    keywords: Mapping[Photo, Sequence[str]],
    progress: Callable[[int, int], object] | None = None,
    cancel: threading.Event | None = None,
) -> Written:
    """Add each photo's keywords to NAME.jpg.xmp beside it. Nothing is taken out of a sidecar."""
    written = Written()
    for done, (photo, words) in enumerate(keywords.items(), 1):
        if cancel and cancel.is_set():
            written.cancelled = True
            break
        if photo.offline or not photo.path.is_file():
            written.left_alone[photo.path] = "the photo is offline or gone"
            continue
        sidecar = photo.path.with_name(f"{photo.path.name}.xmp")
        if not sidecar.exists() and os.path.exists(upper := sidecar.with_suffix(".XMP")):
            sidecar = upper
        try:
            if add_to_sidecar(sidecar, photo, words):
                written.sidecars.append(sidecar)
            else:
                written.unchanged += 1
        except (MorelikeError, OSError) as error:
            written.left_alone[sidecar] = getattr(error, "strerror", None) or str(error)
        if progress:
            progress(done, len(keywords))
    return written


def add_to_sidecar(path: Path, photo: Photo, keywords: Sequence[str]) -> bool:
    """Return whether it changed. Raises MorelikeError or OSError if it must be left alone."""
    etree: Any = import_module("lxml.etree")  # it has no type stubs
    if not os.path.lexists(path):
        data = (_EMPTY % (_RATING.format(photo.rating) if photo.rating else "")).encode()
    elif not (path.is_file() and path.stat().st_size <= MOST_SIDECAR_BYTES):
        raise MorelikeError("it is no XMP file of a usual size")
    else:
        data = path.read_bytes()
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
        tree = etree.fromstring(data.lstrip(), parser).getroottree()
    except etree.XMLSyntaxError as error:
        raise MorelikeError(f"it cannot be parsed (line {error.lineno})") from error
    root = next(tree.iter(f"{_RDF}RDF"), None)
    if root is None or tree.docinfo.doctype:
        raise MorelikeError("it is not XMP")
    if not _extend_lists(etree, root, Tags.of((), keywords).keywords, photo.keywords):
        return False
    if path.exists() and not os.access(path, os.W_OK):
        raise MorelikeError("it is read-only")
    replace_contents(path, etree.tostring(tree, encoding="utf-8") + b"\n", 0o666)
    return True


def _extend_lists(etree: Any, root: Any, keywords: Sequence[str], own: Sequence[str]) -> bool:
    subject = f"{{{_DC}}}subject"
    if any(subject in each.attrib for each in root):
        raise MorelikeError("its keywords are not a list")
    properties = {each.tag: each for part in root for each in part}
    wanted = dict.fromkeys(properties.keys() & {subject, *_OTHER_LISTS}, keywords)
    if subject not in properties:
        if (description := root.find(f"{_RDF}Description")) is None:
            description = etree.SubElement(root, f"{_RDF}Description", {f"{_RDF}about": ""})
        properties[subject] = etree.SubElement(description, subject, nsmap={"dc": _DC})
        wanted[subject] = [*own, *keywords]  # a sidecar's list hides the photo's own
    changed = False
    for name, words in wanted.items():
        if (items := next(properties[name].iterchildren(f"{_RDF}*"), None)) is None:
            if (properties[name].text or "").strip():
                raise MorelikeError("its keywords are not a list")
            items = etree.SubElement(properties[name], f"{_RDF}Bag")
        present = Tags.of((), (item.text or "" for item in items.iter(f"{_RDF}li"))).keywords
        for word in dict.fromkeys(word for word in words if word not in present):
            etree.SubElement(items, f"{_RDF}li").text = word
            changed = True
    return changed


def embedded(data: bytes, keywords: Iterable[str]) -> bytes | None:
    """A photo's bytes with these keywords added to its XMP. None if they cannot go inside."""
    exiv2: Any = import_module("exiv2")
    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    keywords = Tags.of((), keywords).keywords
    try:
        image = exiv2.ImageFactory.open(data)
        image.readMetadata()
        xmp = image.xmpData()
        if image.xmpPacket() and xmp.empty():  # it could not be parsed, and would be lost
            return None
        for key in ("Xmp.dc.subject", *(key for key in _OTHER_LISTS.values() if key in xmp)):
            present = [xmp[key].toString(n) for n in range(xmp[key].count())] if key in xmp else []
            kind = exiv2.TypeId.xmpSeq if "TagsList" in key else exiv2.TypeId.xmpBag
            xmp[key] = exiv2.XmpArrayValue([*dict.fromkeys([*present, *keywords])], kind)
        image.writeMetadata()
        return bytes(image.data())
    except exiv2.Exiv2Error:
        return None
