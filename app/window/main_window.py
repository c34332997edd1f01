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
from .actions import Actions
from .arrivals import Arrivals
from .commands import MENUS
from .drops import Drops
from .faults import Faults
from .host import PanelHost
from .indexer import Indexer
from .intake import Intake
from .jobs import Jobs
from .keeping import Keeping
from .learning import Learning
from .library import Library
from .marking import Marking
from .navigation import Navigation
from .notices import Banners, Toast
from .searches import Searches
from .services import Services
from .session import Session
from .side import SidePlace
from .sidebar import Sidebar
from .stage import Stage
from .status import StatusBar
from .theme import APP_ICON
from .toolbar import Toolbar
from .upkeep import Upkeep
from .welcome import Welcome
from .widgets import column, frame, row

FIRST_SIZE, LEAST_SIZE = QSize(1400, 900), QSize(1020, 540)
FRAME_ROOM = QSize(8, 40)  # for the title bar, whose size is unknown until the window shows
DEMO_NOTE = (
    "This demo is cut from the photographs that come with scikit-image, each in four treatments. "
    "Like one subject, or one treatment, and see the results follow."
)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        home = home_folder()
        self.services = services = Services(home, self)
        tasks = services.tasks
        self.commands = commands = Actions(MENUS, services.theme, self)
        self.banners = banners = Banners(services.theme)
        self.faults = Faults(services, banners, home / "window.log")
        self.session = session = Session(tasks, self)
        self.navigation = navigation = Navigation(tasks, session, self)
        self.indexer = indexer = Indexer(tasks, self)
        self.library = Library(services, session, indexer, banners, self)
        self.upkeep = Upkeep(services, session, indexer, banners, self)
        self.searches = Searches(services, session, self)
        self.intake = Intake(services, session, self)
        self.status = StatusBar(session, indexer, commands)
        self.jobs = Jobs(tasks, self.status)
        self.learning = Learning(services, session, indexer, self.jobs, banners, self)
        self.toolbar = Toolbar(services, session, self.learning, commands)
        self.sidebar = Sidebar(services, session, self.searches, commands)
        self.stage = stage = Stage(services, session, navigation, indexer, commands)
        self._arrivals = Arrivals(session, navigation, indexer, stage)
        self.marking = Marking(services, session, navigation, stage, self.intake)
        self.keeping = Keeping(services, session, navigation, stage, self.jobs)
        self.host = PanelHost(services, session, stage, self)
        self.welcome = Welcome(self.library, commands)
        self._lay_out()
        self.toast = Toast(self)
        self._drops = Drops(services, session, self.library, self.intake, self.sidebar, self)
        self._connect()
        self._retitle()
        self._present()

    def _lay_out(self) -> None:
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(self.stage)
        splitter.setStretchFactor(0, 1)
        self.side = SidePlace(self.services.tasks, self.host, splitter)
        middle = row(self.sidebar, splitter, spacing=0)
        self._workspace = frame(column(middle, self.status, spacing=0))
        self._pages = QStackedWidget()
        for page in (self.welcome, self._workspace, self.stage.viewer):
            self._pages.addWidget(page)
        layout = column(self.toolbar, self.banners, self._pages, spacing=0)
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
        session, stage, recent = self.session, self.stage, self.commands.menus["Open &recent"]
        self.services.noticed.connect(self.toast.say)
        recent.aboutToShow.connect(lambda: self.library.fill_recent(recent))
        stage.viewer.original_of = self.intake.original_of
        for examples in (self.sidebar.liked, self.sidebar.unliked):
            examples.opened.connect(stage.open_viewer)
        self.toolbar.words.left.connect(stage.focus)
        session.round_changed.connect(self._focus_unless_in_panel)
        self.status.tile_size.setValue(self.services.settings["tile_size"])
        self.status.tile_size.valueChanged.connect(stage.set_tile_size)
        stage.ready.connect(self.library.begin_background_work)
        stage.tiles_resized.connect(self.status.tile_size.setValue)
        session.collection_changed.connect(self._introduce)
        session.changed.connect(self._retitle)
        for signal in (session.collection_changed, stage.viewing_changed, self.library.changed):
            signal.connect(self._present)
        for signal in (stage.changed, self.learning.changed):
            signal.connect(self.commands.refresh)

    def focus_words(self) -> None:
        self.stage.close_viewer()
        self.toolbar.words.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def choose_theme(self, choice: str) -> None:
        self.services.settings["theme"] = choice
        self.services.theme.choose(choice)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._drops.hover(event)
        event.accept()  # Or there would be no word of it moving on to a place that takes it.

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._drops.hover(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drops.leave()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drops.drop(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.services.settings["geometry"] = self.saveGeometry().toBase64().toStdString()
        self.hide()
        self.indexer.attach(None)
        self.jobs.cancel_all()
        self.services.tasks.shutdown()
        self.library.shutdown()

    def _focus_unless_in_panel(self) -> None:
        if not ((focused := self.focusWidget()) and self.side.isAncestorOf(focused)):
            self.stage.focus()

    def _retitle(self) -> None:
        name = self.session.info.name
        self.setWindowTitle(readable(f"{name} – Morelike") if name else "Morelike")

    def _introduce(self) -> None:
        if self.library.in_demo:
            choices = {
                "Got it": lambda: self.banners.remove("demo"),
                "Credits": self.commands["about_demo"].trigger,
            }
            self.banners.put("demo", "picture", DEMO_NOTE, choices)

    def _present(self) -> None:
        collection, stage = self.session.collection, self.stage
        page = stage.viewer if stage.viewing else self._workspace
        if collection is None or self.library.opening:
            page = self.welcome
        self.toolbar.setVisible(page is self._workspace)
        self.banners.setVisible(page is not stage.viewer)
        self.commands.refresh()
        if page is self.welcome or page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self.welcome.setFocus() if page is self.welcome else stage.focus()
