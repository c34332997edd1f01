"""Makes the window's parts and wires them together. Behaviour belongs in the parts."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QIcon,
)
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from ...core import home_folder
from ...core.text import readable
from .chrome.drop_target import DropTarget
from .chrome.photo_area import PhotoArea
from .chrome.sidebar import Sidebar
from .chrome.status_bar import StatusBar
from .chrome.toolbar import Toolbar
from .chrome.welcome import Welcome
from .commands import PHOTO_MENU, TABLE
from .flows.albums import AlbumEditor
from .flows.auto_refresh import AutoRefresh
from .flows.folders import FolderManager
from .flows.history import History
from .flows.marking import Marking
from .flows.model_downloads import ModelDownloads
from .flows.open_collection import CollectionOpener
from .flows.picture_input import PictureInput
from .flows.send_photos import PhotoSender
from .flows.trash import Trash
from .panel.host import PanelHost
from .panel.presentation import Presentation
from .panel.slot import PanelSlot
from .state.album_cache import AlbumCache
from .state.current_photos import CurrentPhotos
from .state.indexer import Indexer
from .state.navigation import Navigation
from .state.questions import Questions
from .state.session import Session
from .viewer.viewer import Viewer
from .widgets.actions import Actions
from .widgets.controls import column, frame, row
from .widgets.services import Services
from .widgets.theme import APP_ICON
from .widgets.unsaved import UnsavedBanner

FIRST_SIZE, LEAST_SIZE = QSize(1400, 900), QSize(1020, 540)
FRAME_ROOM = QSize(8, 40)  # for the title bar, whose size is unknown until the window shows
DEMO_NOTE = (
    "This demo has a few things, on a few grounds, in four looks. "
    "Click + on photos that share one of those, and see the results follow."
)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.services = services = Services(home_folder(), self)
        tasks = services.tasks
        self.commands = commands = Actions(TABLE, services.theme, self)

        self.session = session = Session(tasks, self)
        session.collection_changed.connect(lambda: services.thumbnails.use(session.collection))
        self.navigation = navigation = Navigation(tasks, services.jobs, session, self)
        self.indexer = indexer = Indexer(tasks, self)
        self.current = current = CurrentPhotos(tasks, session, navigation, self)
        self.questions = Questions(tasks, session, current, self)
        self.album_cache = album_cache = AlbumCache(tasks, session, indexer, self)

        self.opener = CollectionOpener(services, session, indexer, navigation)
        self.folders = FolderManager(services, session, indexer, navigation)
        self.models = ModelDownloads(services, session, indexer, current)
        self.history = History(services, session)
        self.picture_input = PictureInput(services, session)
        self.marking = Marking(services, session, navigation, current, self.picture_input)
        self.photo_sender = sender = PhotoSender(services, session, navigation, current)
        self.albums = albums = AlbumEditor(
            services, session, navigation, current, album_cache, sender
        )
        self.trash = Trash(services, session, navigation, current, indexer, sender)

        self.status = StatusBar(services, session, indexer, commands)
        self.toolbar = Toolbar(services, session, navigation, current, self.models, commands)
        self.sidebar = Sidebar(
            services, session, navigation, current, album_cache, albums, commands
        )
        self.photo_area = PhotoArea(
            services,
            session,
            navigation,
            indexer,
            current,
            self.questions,
            album_cache,
            albums,
            commands,
        )
        self.viewer = Viewer(
            services, session, indexer, current, commands, self.picture_input.original_of
        )
        self.welcome = Welcome(self.opener, commands)
        self.host = PanelHost(services, session, current, navigation, commands)
        self._usual_state = self.windowState()
        self._lay_out()
        self._auto_refresh = AutoRefresh(
            session, navigation, indexer, self.photo_area.grid, current
        )
        self._drops = DropTarget(services, session, self.opener, self.picture_input, self.sidebar)
        self._connect()
        self._retitle()
        self._present()

    def _lay_out(self) -> None:
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(self.photo_area)
        splitter.setStretchFactor(0, 1)
        self.panel_slot = PanelSlot(self.host, splitter)
        middle = row(self.sidebar, splitter, spacing=0)
        self._workspace = frame(column(middle, self.status, spacing=0))
        self._pages = QStackedWidget()
        for page in (self.welcome, self._workspace, self.viewer):
            self._pages.addWidget(page)
        unsaved = UnsavedBanner(self.services.theme, self.session.saver)  # over the viewer too
        chrome = self.toolbar, self.sidebar, self.status
        self.presentation = Presentation(self.host, self.panel_slot, self.photo_area, chrome)
        tops = self.toolbar, self.presentation, unsaved, self.services.banners
        layout = column(*tops, self._pages, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(frame(layout))
        for menu in self.commands.top_menus:
            self.menuBar().addMenu(menu)
        self.setWindowIcon(QIcon(str(APP_ICON)))
        self.setAcceptDrops(True)
        self.setMinimumSize(LEAST_SIZE)
        self.resize((self.screen().availableSize() - FRAME_ROOM).boundedTo(FIRST_SIZE))
        self.restoreGeometry(QByteArray.fromBase64(self.services.settings["geometry"].encode()))

    def _connect(self) -> None:
        session, navigation, current = self.session, self.navigation, self.current
        area, grid = self.photo_area, self.photo_area.grid
        recent = self.commands.menus["Open &recent"]
        recent.aboutToShow.connect(lambda: self.opener.fill_recent(recent))
        photo_menu = self.commands.menu_of(PHOTO_MENU)
        for signal in (grid.menu_wanted, self.viewer.menu_wanted):
            signal.connect(photo_menu.popup)
        grid.pressed.connect(self.marking.press_tile_button)
        grid.line_dropped.connect(self.marking.move_line)
        self.viewer.filling_changed.connect(self._give_screen)
        self.photo_sender.originals_missed.connect(self.indexer.start)
        grid.dragged.connect(self.photo_sender.drag)
        current.box_drawn.connect(self.marking.use_box)
        current.focus_wanted.connect(self._focus_photos)
        session.round_changed.connect(self._focus_unless_in_panel)
        navigation.refreshing.connect(self.services.thumbnails.retry_failures)
        self.status.tile_size.setValue(area.tile_size)
        self.status.tile_size.valueChanged.connect(area.set_tile_size)
        area.tiles_resized.connect(self.status.tile_size.setValue)
        area.ready.connect(self.opener.begin_background_work)
        session.collection_changed.connect(self._introduce_demo)
        session.changed.connect(self._retitle)
        for signal in (session.collection_changed, current.viewer_changed, self.opener.changed):
            signal.connect(self._present)
        sources = session, navigation, current, self.questions, self.album_cache, self.indexer
        for source in (*sources, self.models):
            source.changed.connect(self.commands.refresh)

    def focus_words(self) -> None:
        self.current.close_viewer()
        self.toolbar.words.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def choose_theme(self, choice: str) -> None:
        self.services.settings["theme"] = choice
        self.services.theme.choose(choice)

    def toggle_full_screen(self) -> None:
        if self.current.viewing:
            self.viewer.fill_screen(not self.viewer.fills_screen)
        else:
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def go_back(self) -> None:
        if self.viewer.fills_screen and self.current.box is None:
            self.viewer.fill_screen(False)
        else:
            self.current.back()

    def _give_screen(self, to_viewer: bool) -> None:
        if to_viewer:
            self._usual_state = self.windowState()
        self.menuBar().setVisible(not to_viewer)
        self.setWindowState(Qt.WindowState.WindowFullScreen if to_viewer else self._usual_state)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._drops.hover(event)
        event.accept()  # Otherwise Qt sends no move events, and no place could take the drop.

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._drops.hover(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drops.leave()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drops.drop(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.opener.may_quit(self.close):
            event.ignore()
            return
        self.viewer.fill_screen(False)
        self.services.settings["geometry"] = self.saveGeometry().toBase64().toStdString()
        self.services.settings["tile_size"] = self.photo_area.tile_size
        self.hide()
        self.indexer.attach(None)
        self.services.shutdown()
        self.opener.shutdown()

    def _focus_photos(self) -> None:
        self.viewer.setFocus() if self.current.viewing else self.photo_area.focus()

    def _focus_unless_in_panel(self) -> None:
        if not ((focused := self.focusWidget()) and self.panel_slot.isAncestorOf(focused)):
            self._focus_photos()

    def _retitle(self) -> None:
        name = self.session.info.name
        self.setWindowTitle(readable(f"{name} – Morelike") if name else "Morelike")

    def _introduce_demo(self) -> None:
        if self.opener.in_demo:
            choices = {
                "Got it": lambda: self.services.banners.remove("demo"),
                "Credits": self.commands["about_demo"].trigger,
            }
            self.services.banners.put("demo", "picture", DEMO_NOTE, choices)

    def _present(self) -> None:
        page = self.viewer if self.current.viewing else self._workspace
        if self.session.collection is None or self.opener.opening:
            page = self.welcome
        self.toolbar.setVisible(page is self._workspace and not self.presentation.is_on)
        self.services.banners.setVisible(page is not self.viewer)
        self.commands.refresh()
        if page is self.welcome or page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self.welcome.setFocus() if page is self.welcome else self._focus_photos()
