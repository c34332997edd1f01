"""Remake images/stopping.png: how good `found` is, and whether chances mean what they say.

python docs/stopping.py FOLDER[=LABELS]...
"""

import sys
from dataclasses import replace
from pathlib import Path

from morelike.core import Collection
from morelike.core.evaluation import User, evaluate, pick_queries, read_labels
from morelike.core.evaluation.charts import Lines, render
from morelike.core.evaluation.reports import stopping_charts

SEARCHES = 50
USER = User(rounds=6, page=10, answers="doubtful", judged_only=True)


def charts_of(argument: str) -> list[Lines]:
    folder, _, file = argument.partition("=")
    with Collection.open(folder) as collection:
        collection.update()
        labels = read_labels(collection, Path(file) if file else None)
        queries = pick_queries(labels, SEARCHES, likes=3 if file else 1)
        charts = stopping_charts(evaluate(collection, queries, ["auto"], USER))
    for chart in charts:
        print(folder, chart.y_label, *(f"{y:.2f}" for y in chart.series[0].y), flush=True)
    name = Path(folder).name
    return [
        replace(each, series=[each.series[0]._replace(name=name, style=None)]) for each in charts
    ]


if __name__ == "__main__":
    by_kind = zip(*map(charts_of, sys.argv[1:]), strict=True)
    merged = [replace(each[0], series=[chart.series[0] for chart in each]) for each in by_kind]
    (Path(__file__).parent / "images/stopping.png").write_bytes(render(merged, (420, 340)))
