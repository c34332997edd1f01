"""The folders that hold no photos of the user's: bins, system folders and programs' previews."""

import os
import re

_ANYWHERE = frozenset({
    "@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot",
    "$recycle.bin", "recycler", "recycled", "system volume information", "lost+found",
    "__macosx", "__pycache__", "node_modules", "network trash folder", "temporary items",
    "ipod photo cache", "perfectbrowsecache", "generated images.bundle", "thmbnl",
})  # fmt: skip
_CACHES = re.compile(r".*\.(lrdata|lrcat-data|imovielibrary|fcpbundle)|mipmaps-[0-9a-f]+\.d")
# Apple Photos, iPhoto, Aperture, Capture One and Lightroom: all but the originals is derived.
_LIBRARIES = (
    ".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary",
    ".migratedaplibrary", ".apvault", ".cocatalog", ".lrlibrary",
)  # fmt: skip
_ORIGINALS = re.compile(r"originals|masters|modified|\d{4}")  # the first iPhoto had years here
# Folders whose names are common, by the program's folder that they lie in.
_WITHIN = {
    "captureone": ("cache", "proxies", "thumbnails"),
    "cache": ("proxies", "previews", "thumbnails"),
    "luminar catalog": ("cachedocuments", "previewcache"),
    "luminar ai catalog": ("cachedocuments", "previewcache"),
    "luminar neo catalog": ("cachedocuments", "previewcache"),
    "picasa2": ("db3", "cache", "temp", "tmp"),
    "thumbs": ("thumbs128", "thumbs360"),  # Shotwell
}


def is_clutter(name: str, parent: str) -> bool:
    name, parent = name.lower(), parent.lower()
    above = os.path.basename(parent)
    if above.endswith(_LIBRARIES) or above == "iphoto library":
        return not _ORIGINALS.fullmatch(name)
    return (
        name.startswith(".")
        or name in _ANYWHERE
        or name in _WITHIN.get(above, ())
        or (name == "thumbs" and "iphoto library" in parent)
        or _CACHES.fullmatch(name) is not None
    )
