"""While the panel is open, the results say how far they moved and whether they are right."""

from ....core import MorelikeError, Photo
from ....core.evaluation.labels import Label
from ....core.evaluation.views import moves
from ....core.text import readable
from ..state.paging import Tile
from ..state.view_content import View
from .host import PanelHost

VERDICTS = {True: "✓", False: "✗", None: ""}


class TileNotes:
    def __init__(self, host: PanelHost) -> None:
        self._host = host
        self.is_on = False
        self._moves: dict[int, int | None] = {}
        self.label: Label | None = None  # The one that Evaluate scores by.
        host.session.results_changed.connect(self._follow)
        host.session.collection_changed.connect(lambda: self.use_label(None))
        host.current.note_of = self._note

    def turn(self, on: bool) -> None:
        self.is_on = on
        self._follow()

    def use_label(self, label: Label | None) -> None:
        self.label = label
        self._host.current.tiles_changed.emit()

    @property
    def legend(self) -> str:
        """What the notes on the tiles mean. Empty while they have none."""
        if self._host.navigation.view is not View.RESULTS:
            return ""
        meanings = ["▲▼ places moved among the unmarked photos"] if self._moves else []
        meanings += [f"✓ is “{readable(self.label.name)}”, ✗ is not"] if self.label else []
        return "\n".join(meanings)

    def verdict(self, tile: Tile) -> str:
        photo = tile.example
        if self.label and isinstance(photo, Photo):
            return VERDICTS[self.label.verdict(photo.path)]
        return ""

    def _note(self, tile: Tile) -> str:
        photo = tile.example
        if not (
            self.is_on and self._host.navigation.view is View.RESULTS and isinstance(photo, Photo)
        ):
            return ""
        rise = self._moves.get(photo.id, 0)
        moved = "new" if rise is None else f"{'▲' if rise > 0 else '▼'}{abs(rise):,}" * bool(rise)
        return f"{self.verdict(tile)} {moved}".strip()

    def _follow(self) -> None:
        host, state = self._host, self._host.state
        collection, results = host.collection, host.session.results
        host.tasks.cancel(self)
        self._show({})
        if self.is_on and collection and results is not None and state.index > 0:
            before = state.rounds[state.index - 1]

            def read() -> dict[int, int | None]:
                try:
                    return moves(results, before.run(collection, stacked=True))
                except MorelikeError:  # That round failed too when it was shown.
                    return {}

            host.tasks.run("background", read, self._show, key=self)

    def _show(self, found: dict[int, int | None]) -> None:
        self._moves = found
        self._host.current.tiles_changed.emit()
