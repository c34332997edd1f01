import json

import pytest

from morelike.core import MorelikeError, Picture
from morelike.core.evaluation import User, evaluate, pick_queries, read_labels
from morelike.core.evaluation.labels import source_of

CUP, DOG = 47, 18


def instance(image, category, box, area=None, crowd=0):
    return {
        "image_id": image,
        "category_id": category,
        "bbox": box,
        "area": box[2] * box[3] if area is None else area,
        "iscrowd": crowd,
        "segmentation": {"counts": [1, 2], "size": [1, 1]} if crowd else [[0, 0, 1, 1, 2, 2]],
    }


@pytest.fixture
def content():
    """Photos 0 to 5 are in the collection. 0.5% of 400 by 300 is 600."""
    return {
        "info": {},
        "images": [
            {"id": at, "file_name": f"{at:03}.jpg", "width": 400, "height": 300}
            for at in (0, 1, 2, 3, 4, 5, 999)
        ],
        "categories": [{"id": CUP, "name": "cup"}, {"id": DOG, "name": "dog"}],
        "annotations": [
            instance(0, CUP, [0, 0, 40, 30]),
            instance(0, CUP, [100, 150, 200, 150.5]),
            instance(0, CUP, [0, 0, 400, 300], crowd=1),
            instance(0, DOG, [0, 0, 200, 300]),
            instance(1, CUP, [0, 0, 20, 15]),
            instance(1, CUP, [40, 30, 40, 30], area=300),
            instance(2, CUP, [0, 0, 400, 300], area=599),
            instance(3, DOG, [0, 0, 200, 300]),
            instance(999, CUP, [0, 0, 200, 300]),
        ],
    }


@pytest.fixture
def read(collection, tmp_path):
    def read(content):
        (tmp_path / "instances.json").write_text(json.dumps(content))
        return read_labels(collection, tmp_path / "instances.json")

    return read


def test_a_thing_counts_by_how_much_it_covers(collection, read, content):
    labels, paths = read(content), collection.paths()
    cup, dog = labels["cup"], labels["dog"]
    assert list(map(cup.verdict, paths[:7])) == [True, True, None, False, False, False, None]
    assert list(map(dog.verdict, paths[:7])) == [True, False, False, True, False, False, None]
    assert cup.boxes == {paths[0]: (0.25, 0.5, 0.75, 1), paths[1]: (0.1, 0.1, 0.2, 0.2)}
    told = source_of(labels).describe()
    assert "Not in the collection: 1 image ('999.jpg')" in told
    assert "does not label them: 84 photos. 2 labels: cup (2), dog (2)." in told


def test_a_photo_that_is_turned_from_the_file_s_size_has_no_box(collection, read, content):
    content["images"][1] |= {"width": 300, "height": 400}
    cup = read(content)["cup"]
    assert (cup.size, list(cup.boxes)) == (2, collection.paths()[:1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.pop("categories"), "missing required field `categories`"),
        (lambda content: content["images"][0].update(width=0), r"images\[0\].width"),
        (lambda content: content["images"][0].update(id=1), "one id"),
        (lambda content: content["images"].pop(0), "image 0 or category 47 is not listed"),
        (lambda c: c.update(annotations=c["annotations"][-1:]), "none of the photos .* '999.jpg'"),
    ],
)
def test_a_faulty_file_is_refused(read, content, change, message):
    change(content)
    with pytest.raises(MorelikeError, match=message):
        read(content)


def test_a_search_starts_from_the_box_and_leaves_its_photo_out(collection, read, content):
    queries = pick_queries(read(content), 10, boxes=True)
    evaluation = evaluate(collection, queries, ["prasad"], User(rounds=1))
    assert len(queries) == 4
    for query, trial in zip(queries, evaluation.trials["prasad"], strict=True):
        (source,) = query.like
        hits = collection.search(
            Picture.read(source, box=query.label.boxes[source]), method="prasad"
        )
        assert trial.rounds[0].listed == [hit.path for hit in hits if hit.path != source]
        assert source not in trial.rounds[1].listed
        assert query.wanted == 1


def test_unjudged_photos_can_be_left_out(collection, read, content):
    queries = pick_queries({"cup": read(content)["cup"]}, 1)
    (trial,) = evaluate(collection, queries, user=User(0, judged_only=True)).trials["auto"]
    assert sorted(trial.rounds[0].verdicts) == [False, False, False, True]


def test_boxes_need_labels_that_have_them(labels):
    with pytest.raises(MorelikeError, match="labels with boxes"):
        pick_queries(labels, 1, boxes=True)
