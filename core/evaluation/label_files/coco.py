"""COCO's instances JSON. Outlines are skipped unparsed, since they are most of a large file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from ....features.sets import Box
from .rows import LabelError, LabelFile, Row

SMALLEST_COVER = 0.005
_Side = Annotated[float, msgspec.Meta(gt=0)]


class _Image(msgspec.Struct):
    id: int | str
    file_name: str
    width: _Side
    height: _Side


class _Category(msgspec.Struct):
    id: int | str
    name: str


class _Instance(msgspec.Struct, gc=False):
    image_id: int | str
    category_id: int | str
    bbox: tuple[float, float, float, float]  # left, top, width and height, in pixels
    area: float | None = None
    iscrowd: int | bool | None = None

    @property
    def box_area(self) -> float:
        return max(0, self.bbox[2]) * max(0, self.bbox[3])


class _Instances(msgspec.Struct):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Instance]


def read_coco(file: Path, data: bytes) -> LabelFile:
    try:
        content = msgspec.json.decode(data, type=_Instances, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise LabelError(file, None, f"this is not COCO's instances JSON: {error}") from error
    images = {image.id: image for image in content.images}
    names = {category.id: category.name for category in content.categories}
    sizes = {image.file_name: (image.width, image.height) for image in content.images}
    if min(len(images), len(sizes)) < len(content.images) or len(names) < len(content.categories):
        raise LabelError(file, None, "two images or two categories have one id or one file name")
    things: dict[tuple[int | str, str], list[_Instance]] = defaultdict(list)
    for each in content.annotations:
        if each.image_id not in images or each.category_id not in names:
            problem = f"image {each.image_id!r} or category {each.category_id!r} is not listed"
            raise LabelError(file, None, f"{problem}, though an annotation names it")
        things[each.image_id, names[each.category_id]].append(each)
    rows = [_row(images[id], name, instances) for (id, name), instances in things.items()]
    note = (
        f"Read as COCO instances: a photo is relevant when the thing covers {SMALLEST_COVER:.1%} "
        "of it or more, and unjudged when it is smaller."
    )
    return LabelFile(rows, [note], dict.fromkeys(sizes), sizes)


def _row(image: _Image, name: str, instances: Sequence[_Instance]) -> Row:
    covered = sum(each.area or each.box_area for each in instances)
    if covered / (image.width * image.height) < SMALLEST_COVER:
        return Row(None, image.file_name, name, None)
    # A crowd's box spans many things and all between them, so one thing's is the better example.
    largest = max(instances, key=lambda each: (not each.iscrowd, each.box_area))
    return Row(None, image.file_name, name, True, _box(image, largest))


def _box(image: _Image, instance: _Instance) -> Box | None:
    x, y, width, height = instance.bbox
    left, right = (min(max(edge / image.width, 0.0), 1.0) for edge in (x, x + width))
    top, bottom = (min(max(edge / image.height, 0.0), 1.0) for edge in (y, y + height))
    return (left, top, right, bottom) if left < right and top < bottom else None
