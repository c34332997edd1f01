import pytest
from labelled import indexed
from pictures import photo

from morelike.core import MorelikeError
from morelike.core.evaluation import read_labels

CLEAN = "photo,label\namber/000.jpg,warm\namber/001.jpg,warm\nsea blue/200.jpg,cold\n"


@pytest.fixture
def read(collection, tmp_path):
    def read(content):
        file = tmp_path / "labels.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_labels(collection, file)

    return read


def members(labels):
    return {name.lower(): [p.name for p in label.relevant()] for name, label in labels.items()}


def test_folders_are_labels(collection, labels):
    root = collection.roots[0]
    assert {name: label.size for name, label in labels.items()} == dict.fromkeys(
        ["amber", "moss", "sea blue"], 30
    )
    assert labels["moss"].relevant() == sorted((root / "moss").iterdir())
    assert labels["moss"].verdict(root / "amber" / "000.jpg") is False
    assert labels["moss"].verdict(root / "loose.jpg") is None


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.upper(),
        CLEAN.replace("/", "\\"),
        CLEAN.replace(".jpg", ""),
        CLEAN.replace("amber/", ""),
        CLEAN.replace("amber/", "D:\\Old disk\\amber\\"),
        CLEAN.replace("1.jpg,warm", "1.jpg,Warm"),
        CLEAN.partition("\n")[2],
        "\ufeff" + CLEAN,
        "Labels 2 of 3\nMine, second try\n\n" + CLEAN.replace("\n", "\n,\n") + "Three photos\n,3\n",
        CLEAN + CLEAN + "moss/100.jpg,\n",
        "id,Class,File name,note\n1,warm,000.jpg,x\n2,warm,001.jpg,\n3,cold,200.jpg,y\n",
        "warm 0 amber/000.jpg 1\nwarm 0 001 2\nwarm 0 200 0\ncold Q0 sea%20blue/200.jpg 1\n",
        "query,photo,relevant\nwarm,000.jpg,yes\nwarm,001.jpg,1\nwarm,200.jpg,0\ncold,200.jpg,1\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert members(read(content)) == {"warm": ["000.jpg", "001.jpg"], "cold": ["200.jpg"]}


def test_a_table_judges_its_photos_for_every_label_and_qrels_only_those_listed(collection, read):
    first, unlisted = (collection.roots[0] / "amber" / name for name in ("000.jpg", "002.jpg"))
    assert read(CLEAN)["cold"].verdict(first) is False
    assert read(CLEAN)["cold"].verdict(unlisted) is None
    assert read("warm 0 000 1\ncold 0 200 1\n")["cold"].verdict(first) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\nmoss/999.jpg,cold\n", "line 6: the collection has no photo 'moss/999.jpg'"),
        ("nothing.jpg,warm\n000.jpg,cold\n", "line 1: the collection has no photo"),
        (CLEAN + "moss/100.jpg,cold,dark\n", "line 5: too many cells"),
        (CLEAN + "moss/100.jpg;cold\n", "line 5: this row is laid out unlike"),
        ("000.jpg,warm,day\n", "line 1: cannot tell which column holds the label"),
        ("a 0 000 1\na 0 001\n", "line 2: a qrels line is"),
        ("a 0 000 1\na 0 000.jpg 0\n", "line 2: '000.jpg' was judged otherwise for 'a' on line 1"),
        ("query,photo,relevant\na,000.jpg,NaN\n", "line 2: relevance is"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        ("", "no row has both"),
    ],
)
def test_a_faulty_file_is_refused_with_the_line(read, content, message):
    with pytest.raises(MorelikeError, match=message):
        read(content)


def test_a_subfolder_is_a_label_of_its_own(tmp_path):
    names = ["loose.jpg", "a/z.jpg", "a/b/c.jpg", "a b/d.jpg"]
    paths = [photo(tmp_path / "photos" / name, seed) for seed, name in enumerate(names)]
    with indexed(tmp_path / "photos") as collection:
        found = {name: label.relevant() for name, label in read_labels(collection).items()}
    assert found == {"a": [paths[1]], "a/b": [paths[2]], "a b": [paths[3]]}


def test_a_name_that_fits_two_photos_is_refused(tmp_path):
    for seed, folder in enumerate(("a", "b")):
        photo(tmp_path / "photos" / folder / "same.jpg", seed)
    (tmp_path / "labels.csv").write_text("a/same.jpg,x\nsame.jpg,y\n")
    with indexed(tmp_path / "photos") as collection, pytest.raises(MorelikeError) as refusal:
        read_labels(collection, tmp_path / "labels.csv")
    assert "line 2: 'same.jpg' could be 'a/same.jpg' or 'b/same.jpg'" in str(refusal.value)
