"""The albums in the sidebar, each with its cover, its count and what is new."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QSizePolicy

from ....core import Photo
from ....core.text import counted
from ..flows.albums import AlbumEditor
from ..grid.tile_painter import square_crop
from ..state.album_cache import AlbumCache
from ..state.navigation import Navigation
from ..support.text import dotted
from ..widgets.actions import Actions
from ..widgets.controls import caption, tooltip
from ..widgets.services import Services

COVER = 36
NAME = Qt.ItemDataRole.UserRole


class AlbumList(QListWidget):
    """The wheel and the keys scroll it, and `menu` lists the albums that do not fit."""

    def __init__(
        self,
        services: Services,
        navigation: Navigation,
        album_cache: AlbumCache,
        editor: AlbumEditor,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._services, self._navigation = services, navigation
        self._album_cache, self._editor = album_cache, editor
        self._lacks_covers = False
        self.menu = QMenu(self)
        self.setAccessibleName("Albums")
        self.setProperty("role", "quiet")
        self.setIconSize(QSize(COVER, COVER))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        actions.bind_keys("albums", self)
        self.itemClicked.connect(lambda item: editor.open(item.data(NAME)))
        self.menu.aboutToShow.connect(self._fill_menu)
        album_cache.changed.connect(self._present)
        navigation.changed.connect(self._show_open_album)
        services.thumbnails.arrived.connect(lambda: self._lacks_covers and self._show_covers())

    def apply(self, act: Callable[[AlbumEditor, str], None]) -> None:
        if item := self.currentItem():
            act(self._editor, item.data(NAME))

    def _present(self) -> None:
        row, offset = self.currentRow(), self.verticalScrollBar().value()
        self.clear()
        for name, album in self._album_cache.albums.items():
            new = len(self._album_cache.suggestions.get(name, ()))
            gone = album.missing and f"{album.missing:,} gone"
            facts = dotted(counted(album.count), new and f"{new:,} new", gone)
            item = QListWidgetItem(f"{' '.join(name.split())}\n{facts}", self)
            item.setData(NAME, name)
            missing = f"\n{counted(album.missing)} not in the collection now" * bool(album.missing)
            item.setToolTip(tooltip(name + missing))
            font = item.font()
            font.setBold(new > 0)
            item.setFont(font)
        self.setCurrentRow(row)
        self.verticalScrollBar().setValue(offset)
        self._show_covers()
        self._show_open_album()

    def _show_covers(self) -> None:
        covers = [self._cover(album.cover) for album in self._album_cache.albums.values()]
        self._lacks_covers = any(cover is None for cover in covers)
        blank = self._services.theme.glyph("album", self._services.theme.colours.faint, COVER)
        for row, cover in enumerate(covers):
            icon = QIcon(cover or blank)
            icon.addPixmap(cover or blank, QIcon.Mode.Selected)  # or Qt tints it
            self.item(row).setIcon(icon)

    def _cover(self, photo: Photo | None) -> QPixmap | None:
        pixmap = photo and self._services.thumbnails.pixmap(photo, 2 * COVER, crop=True)
        return pixmap and pixmap.copy(square_crop(pixmap.rect().toRectF(), None).toRect())

    def _show_open_album(self) -> None:
        for item in map(self.item, range(self.count())):
            item.setSelected(item.data(NAME) == self._navigation.album)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in self._album_cache.albums:
            self.menu.addAction(caption(name), lambda name=name: self._editor.open(name))
