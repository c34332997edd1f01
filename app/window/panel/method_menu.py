"""One menu for the method, and below it the parts, each of which can be replaced."""

from PySide6.QtWidgets import QWidget

from ....core.evaluation.fitting import NAME as FITTED
from ....core.evaluation.fitting import fit_relieff
from ....core.evaluation.setups import Setup
from ....core.methods import METHODS
from ....core.ranking import RANKERS
from ....core.selection import SELECTORS, FixedScores
from ....features.sets import SETS, set_of_family
from ..host import PanelHost
from ..widgets import button, column, label, row
from .label_source import LabelSource
from .view import Choice, halves

SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


class MethodMenu(QWidget):
    def __init__(self, host: PanelHost, labels: LabelSource) -> None:
        super().__init__()
        self._host, self._labels = host, labels
        self.method = Choice("Method", lambda name: host.set_method(**Setup(name).ranking_options))
        self.features = Choice("Features", self._choose_features)
        self.selector = Choice("Selector", self._choose_selector)
        self.ranker = Choice("Ranker", lambda name: self._set("ranker", name))
        self.keep = Choice("Share kept", lambda share: self._set("keep", share))

        self.fold = button("Parts")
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
        host.search_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        search, collection = self._host.search, self._host.collection
        method = METHODS[search.method]
        self.setEnabled(collection is not None)
        self.method.offer(((name, name) for name in METHODS), search.method)
        self.method.setToolTip(method.summary)
        replaced = sum(map(bool, (search.features, search.selector, search.ranker, search.keep)))
        self.fold.setText(f"Parts ({replaced} changed)" if replaced else "Parts")

        features = search.features or method.features
        named = [method.features, *((name,) for name in (*SETS, *set_of_family())), features]
        options = ((" + ".join(each or ["all indexed"]), each) for each in dict.fromkeys(named))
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
        self._host.set_method(**{part: None if value == own else value})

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
        before = Setup.of(host.search)

        def use(selector: FixedScores) -> None:
            if host.collection is collection and Setup.of(host.search) == before:
                host.set_method(selector=selector, features=features)

        self._follow()  # Until the fit succeeds, the menus show what is in force.
        host.notify("Fitting ReliefF on the labels…")
        host.run(
            lambda: fit_relieff(collection, load(collection), before.method, features),
            use,
            key=self,
        )
