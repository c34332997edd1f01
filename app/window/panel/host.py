"""All that the side panel may know of the window. Use it on the GUI thread only."""

from dataclasses import dataclass

from ....core import Collection
from ....core.work import Search
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.search_state import SearchState
from ..state.session import Session
from ..support.tasks import Tasks
from ..widgets.actions import Actions
from ..widgets.services import Services


@dataclass(frozen=True)
class PanelHost:
    services: Services
    session: Session
    current: CurrentPhotos
    navigation: Navigation
    actions: Actions

    @property
    def tasks(self) -> Tasks:
        return self.services.tasks

    @property
    def collection(self) -> Collection | None:
        return self.session.collection

    @property
    def search(self) -> Search:
        """With its pending marks. `state.shown_round` is the search that gave the results."""
        return self.session.search

    @property
    def state(self) -> SearchState:
        return self.session.state
