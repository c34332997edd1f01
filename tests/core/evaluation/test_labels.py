import pytest
from labelled import indexed
from pictures import album, photo

from morelike.core import Collection, MorelikeError
from morelike.core.evaluation import evaluate, pick_queries, read_labels
from morelike.core.evaluation.labels import source_of
from morelike.core.evaluation.reports import write_trec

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
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "000,warm\n001.jpg,Warm.\n200.jpg,cold\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,3\n",
        "000.jpg warm\n001.jpg warm\n200.jpg cold\n",
        "000,warm\n001,warm\n200,cold\n",
        ",photo,label\n0,000.jpg,warm\n1,001.jpg,warm\n2,200.jpg,cold\n",
        "1,000.jpg,warm\n2,001.jpg,warm\n3,200.jpg,cold\n",
        "000.jpg,warm,0\n001.jpg,warm,0\n200.jpg,cold,1\n",
        "file,category,label\n000.jpg,warm,7\n001.jpg,warm,7\n200.jpg,cold,9\n",
        "name,path,tint\n000.jpg,amber/000.jpg,warm\n001.jpg,amber/001.jpg,warm\n"
        "200.jpg,sea blue/200.jpg,cold\n",
        "photo,warm,cold\n000.jpg,1,0\n001.jpg,1.0,0\n200.jpg,0,1\n",
        "photo\twarm\tcold\n000.jpg\tx\t\n001.jpg\tx\t\n200.jpg\t\tx\n",
        ",warm,cold\n000.jpg,TRUE,FALSE\n001.jpg,TRUE,FALSE\n200.jpg,FALSE,TRUE\n",
        "id photo warm cold\n1 000.jpg 1 -1\n2 001.jpg 1 -1\n3 200.jpg -1 1\n",
        "My judgements\nwarm 0 000 1\nwarm 0 001 1\ncold 0 200 1\n",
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
        ("000.jpg,1,0\n001.jpg,0,1\n100.jpg,1,1\n", "One-hot columns need their labels"),
        ("000.jpg\t1\t0\t0\n001.jpg\t0\t1\t1\n", "One-hot columns need their labels"),
        (
            "id,photo,label\n7,000.jpg,1\n7,001.jpg,0\n7,100.jpg,0\n",
            "two classes, or grades for 'id'",
        ),
        ("photo,label,ok\n000.jpg,a,1\n001.jpg,a,0\n", "whether 'ok' holds grades"),
        ("photo,class,label\n000.jpg,a,1\n001.jpg,a,0\n", "whether 'label' holds grades"),
        ("photo,tags,rating\n000.jpg,a,5\n001.jpg,a,0\n", "may rate the photo or its relevance"),
        ("query,photo,rating\na,000.jpg,5\na,001.jpg,1\n", "runs from 1 to 5"),
        ("query,photo,result\na,000.jpg,hit\na,001.jpg,miss\n", "what 'result' says of the query"),
        ("query,photo,rel1,rel2\na,000.jpg,1,0\n", "which column holds the grades"),
        ("query,photo,score\na,000.jpg,0.83\n", "line 2: relevance is a whole number"),
        ("query,photo,score\na,000.jpg,1\n,001.jpg,0\n", "line 3: this row has a grade, but no"),
        ("photo,a,b\n000.jpg,1,0\n001.jpg,0,1\n100.jpg,1,2\n", "line 4: 'b' is read as a label"),
        ("photo,a,b\n000.jpg,0.9,0.1\n001.jpg,0.2,0.8\n", "'a' holds fractions"),
        ("photo,tags\n000.jpg,clear road\n001.jpg,hazy road\n", "may be one label or several"),
        ("000.jpg sea blue\n001.jpg sea blue\n002.jpg red\n", "spaces may separate"),
        ("photo,id\n000.jpg,11\n001.jpg,12\n", "no column holds labels"),
        ("a/amber/000.jpg,x\nb/amber/000.jpg,y\n", "line 2: .* both fit 'amber/000.jpg'"),
        ("000.jgp,warm\n001.jpg,warm\n", "line 1: the collection has no photo '000.jgp'"),
        (b"PK\x03\x04", "workbook"),
        ('{"000.jpg": "warm"}', "not COCO's instances JSON"),
        ("a 0 000 1\na 0 001\n", "line 2: a qrels line is"),
        ("a 0 000 1\na 0 000.jpg 0\n", "line 2: '000.jpg' was judged otherwise for 'a' on line 1"),
        ("query,photo,relevant\na,000.jpg,NaN\n", "line 2: relevance is"),
        (CLEAN.replace("cold", "kühl").encode("cp1252"), "line 4: this is not UTF-8"),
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


GRADES = [("000.jpg", 2), ("001.jpg", 1), ("100.jpg", 0), ("101.jpg", 0)]


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        *(
            (f"query,photo,{word}", "7,{},{}")
            for word in ("rating", "Grade", "score", "label", "y")
        ),
        ("qid,docno,label", "7,{},{}"),
        ("query-id\tcorpus-id\tscore", "7\t{}\t{}"),
        ("topic;image;Relevance (0-2)", "7;{};{},0"),
        ("qid,iter,docno,rel", "7,0,{},{}"),
        ("qid iter docno rel", "7 0 {} {}"),
        ("query_id,query,file,judgment", "q1,7,{},{}"),
        ("photo,label,relevant", "{},7,{}"),
        ("a,b,c", "7,{},{}"),
        ("", "7,{},{}"),
        ("", "7,Q0,{},{}"),
    ],
)
def test_grades_are_grades_under_any_heading(read, heading, row):
    labels = read("\n".join([heading, *(row.format(*each) for each in GRADES)]))
    assert members(labels) == {"7": ["000.jpg", "001.jpg"]}
    assert [path.name for path in labels["7"].irrelevant()] == ["100.jpg", "101.jpg"]


@pytest.mark.parametrize("heading", ["photo,label", "id,photo,label", "", "#,image,class_id"])
def test_numbers_can_be_classes(read, heading):
    rows = [
        f"{at}," * (heading != "photo,label") + f"{name},{min(grade, 1)}"
        for at, (name, grade) in enumerate(GRADES)
    ]
    assert members(read("\n".join([heading, *rows]))) == {
        "0": ["100.jpg", "101.jpg"],
        "1": ["000.jpg", "001.jpg"],
    }


@pytest.mark.parametrize(
    "content",
    [
        'photo,label\n000.jpg,"beach, outdoor"\n001.jpg,outdoor\n',
        "photo,tags\n000.jpg,beach;outdoor\n001.jpg,outdoor\n",
        "tags;photo\nbeach,outdoor;000.jpg\noutdoor;001.jpg\n",
        "000.jpg,beach|outdoor\n001.jpg,outdoor\n",
        "photo,labels\n000.jpg,\"['beach', 'outdoor']\"\n001.jpg,['outdoor']\n",
        "photo,label,label 2\n000.jpg,beach,outdoor\n001.jpg,outdoor,\n",
        "photo,category,subcategory\n000.jpg,outdoor,beach\n001.jpg,outdoor,NA\n",
        "photo,place,setting\n000.jpg,beach,outdoor\n001.jpg,,outdoor\n",
        "000.jpg,beach,outdoor\n001.jpg,outdoor\n",
        "photo,label\n000.jpg,beach\n000.jpg,outdoor\n001.jpg,outdoor\n",
        "photo,beach,outdoor\n000.jpg,1,1\n001.jpg,0,1\n",
    ],
)
def test_a_photo_can_have_several_labels(read, content):
    labels = read(content)
    assert members(labels) == {"beach": ["000.jpg"], "outdoor": ["000.jpg", "001.jpg"]}
    assert [path.name for path in labels["beach"].irrelevant()] == ["001.jpg"]


def test_numbered_classes_of_two_columns_stay_apart(read):
    labels = read("photo,coarse_label,fine_label\n000.jpg,3,4\n001.jpg,3,3\n100.jpg,4,5\n")
    assert members(labels)["coarse_label 3"] == ["000.jpg", "001.jpg"]
    assert members(labels)["fine_label 3"] == ["001.jpg"]


def test_all_that_was_not_used_is_told(read):
    labels = read("photo,label,mood\n000.jpg,a,calm\n001.jpg,a,calm\n002.jpg,b,calm\n003.jpg,,\n")
    assert source_of(labels).describe() == (
        "Photos are from 'photo', and labels from 'label'. Not used: 'mood'. "
        "Passed over 1 row with no photo, label or grade: line 5. "
        "Unjudged, since the file does not label them: 87 photos. 2 labels: a (2), b (1)."
    )


def test_a_label_that_every_photo_has_is_not_searched(collection, read):
    labels = read("".join(f"{path},all;{path.parent.name}\n" for path in collection.paths()))
    assert {query.label.name for query in pick_queries(labels, 8)} == set(labels) - {"all"}


@pytest.fixture
def namesakes(tmp_path):
    """Two roots called `photos`, with the same names in both."""
    roots = [tmp_path / side / "photos" for side in "AB"]
    for at, root in enumerate(roots):
        album(root / "cats", 2, 0, tint=(150, 100 + 9 * at, 90))
        album(root / "dogs", 2, 10, tint=(90, 100 + 9 * at, 150))
    with Collection.open(*roots) as collection:
        collection.update(["look"])
        yield collection


def test_roots_of_one_name_share_their_labels_but_not_their_trec_ids(namesakes, tmp_path):
    labels = read_labels(namesakes)
    cats = [path for path in namesakes.paths() if path.parent.name == "cats"]
    assert list(labels) == ["photos/cats", "photos/dogs"]
    assert labels["photos/cats"].relevant() == cats
    assert all(map(labels["photos/cats"].verdict, cats))

    evaluation = evaluate(namesakes, pick_queries(labels, 1), ["prasad"])
    write_trec(evaluation, namesakes, tmp_path)
    run = (tmp_path / "prasad.round0.run").read_text().splitlines()
    assert len({line.split()[2] for line in run}) == len(run) == 7
    (read_back,) = read_labels(namesakes, tmp_path / "searches.qrels").values()
    query = evaluation.queries[0]
    assert set(read_back.relevant()) == set(query.label.relevant()) - set(query.like)


def test_a_name_that_fits_both_roots_is_refused(namesakes, tmp_path):
    def read(*names):
        (tmp_path / "labels.csv").write_text("".join(f"{name},x\n" for name in names))
        return read_labels(namesakes, tmp_path / "labels.csv")["x"].relevant()

    first, second = (root / "cats/000.jpg" for root in namesakes.roots)
    for name in ("photos/cats/000.jpg", "cats/000.jpg", "D:/old/photos/cats/000.jpg"):
        with pytest.raises(MorelikeError, match=r"could be .*A.* or .*B"):
            read(name)
    assert read("B/photos/cats/000.jpg") == read(second) == [second]
    assert read(*map(namesakes.relative_name, (first, second))) == [first, second]
