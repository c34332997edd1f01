"""The names and folders that cameras, phones and editors give to the files of one shot."""

import re
import unicodedata

from ...features.decoding.suffixes import PHOTO_SUFFIXES

# "Edited" in the languages of Google Photos, and what editors append.
_EDIT_WORDS = (
    "edit|edited|bearbeitet|modifié|modificato|editado|editada|ha editado|editat|bewerkt|"
    "edytowane|redigerad|redigeret|redigert|muokattu|upraveno|upravené|szerkesztett|düzenlendi|"
    "изменено|измененный|編集済み|編集|已修改|已编辑|已編輯|수정됨|"
    "effects|smile|mix|modified|retouched|enhanced(?:-nr|-sr|-rd)*|dxo(?:_deepprime\\w*)?|"
    "crop|cropped|bw|b&w|hdr|orig|original|v\\d\\d?"
)
_EDIT_MARK = re.compile(rf"(?<=.)(?:(?:[-_ ](?:{_EDIT_WORDS})(?:-\d)?| ?\(edited\)|~\d\d?))+$")
_IPHONE_EDIT = re.compile(r"^(img_|[a-z]{4})e(?=\d{4}$)")
_PIXEL = re.compile(r"pxl_\d{8}_\d{9}(?=\.)")  # then .RAW-01.COVER, .MP, .PORTRAIT and so on
_FOLDER_WORDS = "|".join(sorted(suffix[1:] for suffix in PHOTO_SUFFIXES)) + (
    "|original|master|negative|edit|edited|modified|export|exported|darktable_exported|"
    "processed|developed|converted|capture|output"
)
_VERSIONS_FOLDER = re.compile(rf"_?(?:{_FOLDER_WORDS})s?(?:[-_ ]files)?")


def folded(name: str) -> str:
    """A name without the differences of letter case and of Unicode spelling."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def split_suffix(name: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix) if stem else (name, "")


def unedited(stem: str) -> str:
    """The folded stem of the original, given that of an edit. Any other stem is left as it is."""
    return _IPHONE_EDIT.sub(r"\1", _EDIT_MARK.sub("", stem))


def shot_name(name: str) -> str:
    """What the names of a shot's files have in common."""
    stem, suffix = split_suffix(folded(name))
    if pixel := _PIXEL.match(stem):
        return pixel[0]
    if suffix == ".jpeg":
        stem = stem.removesuffix("-01")  # Snapseed
    inner_stem, inner_suffix = split_suffix(stem)
    return unedited(inner_stem if inner_suffix in PHOTO_SUFFIXES else stem)


def version_of(name: str, format: str) -> tuple[str, str]:
    """What tells a shot's files apart. Two that are equal in this are at most copies."""
    stem, suffix = split_suffix(folded(name))
    return stem, suffix if format == "raw" else format


def shot_folder(path: str) -> str:
    """A folder's path without the parts, such as RAW or Export, that only set versions apart."""
    parts = folded(path).split("/")
    return "/".join(part for part in parts if not _VERSIONS_FOLDER.fullmatch(part))
