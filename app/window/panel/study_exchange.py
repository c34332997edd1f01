"""Sends a study to another assessor, takes one in, pools outside runs, and exports the results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ....core import Collection
from ....core.evaluation import study_files as files
from ....core.evaluation.studies import Studies
from ....core.evaluation.study import UNNAMED, Study
from ....core.evaluation.study_reports import export_study
from ....core.evaluation.trec import file_name
from ..widgets.dialogs import ask_text, choose_files, choose_folder, choose_new_file
from .host import PanelHost

KINDS = f"Morelike studies (*{files.SUFFIX})"


class StudyExchange:
    def __init__(
        self,
        host: PanelHost,
        parent: QWidget,
        shown: Callable[[], Study | None],
        show: Callable[[str], object],
    ) -> None:
        self._host, self._parent, self._shown, self._show = host, parent, shown, show

    def send(self) -> None:
        if not ((collection := self._host.collection) and (study := self._shown())):
            return

        def write(assessor: str, file: Path) -> tuple[str, str]:
            Studies(collection).set_assessor(study.name, assessor, rename=True)
            files.write_study(collection, study.name, file)
            return study.name, f"Wrote {file}. It opens on any copy of these photos."

        def choose(assessor: str) -> None:
            name = file_name(f"{study.name}, from {assessor}") + files.SUFFIX
            then = partial(self._run, write, assessor)
            choose_new_file(self._parent, "Send the study", name, KINDS, then)

        prompt = "Your name, which your judgements will carry"
        if study.assessor == UNNAMED:
            ask_text(self._parent, "Send to an assessor", prompt, "", choose)
        else:
            choose(study.assessor)

    def receive(self) -> None:
        if (collection := self._host.collection) is None:
            return

        def take(answer: tuple[files.StudyFile, str | None]) -> None:
            sent, known = answer
            run = partial(self._run, files.take_study, collection, sent)
            if known:
                run()
            else:
                names = ", ".join(sent.assessors)
                others = f" It has judgements by {names}." if sent.assessors else ""
                ask_text(self._parent, f"Judge “{sent.name}”", f"Your name?{others}", "", run)

        def read(chosen: list[Path]) -> None:
            self._host.tasks.run("saved_work", partial(_read, collection, chosen[0]), take)

        choose_files(self._parent, "Open a study", f"{KINDS};;All files (*)", read)

    def change_assessor(self) -> None:
        if (collection := self._host.collection) and (study := self._shown()):

            def change(name: str) -> tuple[str, str]:
                Studies(collection).set_assessor(study.name, name)
                return study.name, f"You now judge as {name}."

            prompt = (
                f"A new name, or one of these: {', '.join(study.assessors or [study.assessor])}"
            )
            ask_text(self._parent, "Judge as", prompt, study.assessor, partial(self._run, change))

    def add_run(self) -> None:
        if (collection := self._host.collection) and (study := self._shown()):

            def add(chosen: list[Path]) -> tuple[str, str]:
                return study.name, files.add_trec_run(collection, study.name, chosen[0])

            choose_files(self._parent, "Add a TREC run", "All files (*)", partial(self._run, add))

    def export(self) -> None:
        if (collection := self._host.collection) and (study := self._shown()):
            what = "the judgements so far, without scores, " if study.waiting else ""

            def export(folder: Path) -> tuple[str, str]:
                made = export_study(Studies(collection), study.name, folder)
                return study.name, f"Exported {what}to {made}"

            choose_folder(self._parent, "Export the study into", partial(self._run, export))

    def _run(self, work: Callable[..., tuple[str, str]], *arguments: object) -> None:
        """`work` gives the study to show, and a message."""

        def tell(answer: tuple[str, str]) -> None:
            self._show(answer[0])
            self._host.services.notify(answer[1])

        self._host.tasks.run("saved_work", partial(work, *arguments), tell, lasting=True)


def _read(collection: Collection, file: Path) -> tuple[files.StudyFile, str | None]:
    sent = files.read_study(collection, file)
    return sent, files.known_as(collection, sent)
