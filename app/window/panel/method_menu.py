"""The menu of methods, and menus that replace a method's features, selector or ranker."""

from PySide6.QtWidgets import QWidget

from ....core.evaluation.fitting import NAME as FITTED
from ....core.evaluation.fitting import fit_relieff
from ....core.evaluation.setups import Setup
from ....core.methods import METHODS
from ....core.ranking import RANKERS
from ....core.selection import SELECTORS, FixedScores
from ....features.sets import SETS, set_of_family
from ..widgets.controls import button, column, label, row
from .controls import ChoiceMenu, halves
from .host import PanelHost
from .label_source import LabelSource

SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


class MethodMenu(QWidget):
    def __init__(self, host: PanelHost, labels: LabelSource) -> None:
        super().__init__()
        self._host, self._labels = host, labels
        self._setup, self._own = Setup.of(host.search), list[str]()
        self.method = ChoiceMenu(
            "Method", lambda name: host.session.adjust(**Setup(name).ranking_options)
        )
        self.features = ChoiceMenu("Features", self._choose_features)
        self.selector = ChoiceMenu("Selector", self._choose_selector)
        self.ranker = ChoiceMenu("Ranker", lambda name: self._set("ranker", name))
        self.keep = ChoiceMenu("Share kept", lambda share: self._set("keep", share))

        self.fold = button("Details")
        self.fold.setCheckable(True)
        self.fold.setToolTip("Show the method's features, selector and ranker")
        parts = QWidget()
        parts.hide()
        self.fold.toggled.connect(parts.setVisible)
        menus = (self.features, self.ranker, self.selector, self.keep)
        named = [column(label(each.accessibleName(), "muted"), each, spacing=1) for each in menus]
        parts.setLayout(column(halves(*named[:2]), halves(*named[2:])))
        top = row(label("Method", "heading"), 4, self.method, self.fold)
        top.setStretchFactor(self.method, 1)
        self.setLayout(column(top, parts))
        host.session.changed.connect(self._follow)
        self.fold.toggled.connect(lambda _: self._read_own_sets())
        host.session.collection_changed.connect(self._read_own_sets)
        self._read_own_sets()
        self._follow()

    def _read_own_sets(self) -> None:
        def offer(names: list[str]) -> None:
            self._own = names
            self._follow()

        if collection := self._host.collection:
            self._host.tasks.run("background", collection.own_features, offer, key=(self, "own"))

    def _follow(self) -> None:
        search, collection = self._host.search, self._host.collection
        if self._setup != Setup.of(search):  # A later choice replaces a fit that is under way.
            self._setup = Setup.of(search)
            self._host.tasks.cancel(self)
        method = METHODS[search.method]
        self.setEnabled(collection is not None)
        self.method.offer(((name, name) for name in METHODS), search.method)
        self.method.setToolTip(method.summary)
        replaced = sum(map(bool, (search.features, search.selector, search.ranker, search.keep)))
        self.fold.setText(f"Details ({replaced} changed)" if replaced else "Details")

        features = search.features or method.features
        named = [
            method.features,
            *((name,) for name in (*SETS, *self._own, *set_of_family())),
            features,
        ]
        options = ((" + ".join(each or ["all built in"]), each) for each in dict.fromkeys(named))
        self.features.offer(options, features)

        fitted = isinstance(search.selector, FixedScores)
        selector = FITTED if fitted else search.selector or method.selector
        self.selector.offer(((name, name) for name in (*SELECTORS, FITTED)), selector)
        self.ranker.offer(((name, name) for name in RANKERS), search.ranker or method.ranker)
        keep = 1.0 if selector == "all" else search.keep or method.keep
        self.keep.offer(((f"{100 * share:g}%", share) for share in sorted({*SHARES, keep})), keep)
        self.keep.setEnabled(selector != "all")

    def _set(self, part: str, value: object) -> None:
        """A part that is the method's own is left unset, so that the method keeps its name."""
        own = getattr(METHODS[self._host.search.method], part)
        # Other parts may be unable to follow what Match asks for.
        follow = self._host.search.follow if part == "keep" else None
        self._host.session.adjust(**{part: None if value == own else value}, follow=follow)

    def _choose_selector(self, name: str) -> None:
        if name == FITTED:
            self._fit(self._host.search.features)
        else:
            self._set("selector", name)

    def _choose_features(self, features: tuple[str, ...] | None) -> None:
        if isinstance(self._host.search.selector, FixedScores):
            self._fit(features)
        else:
            self._set("features", features)

    def _fit(self, features: tuple[str, ...] | None) -> None:
        host, load = self._host, self._labels.load
        if (collection := host.collection) is None:
            return
        method = host.search.method

        def use(selector: FixedScores) -> None:
            host.session.adjust(selector=selector, features=features, follow=None)

        self._follow()  # Until the fit succeeds, the menus show what is in force.
        host.services.notify("Fitting ReliefF on the labels…")
        host.tasks.run(
            "background",
            lambda: fit_relieff(collection, load(collection), method, features),
            use,
            key=self,
        )
