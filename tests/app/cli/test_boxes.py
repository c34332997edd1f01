import json

import pytest
from pictures import album

from morelike.app.cli import main
from morelike.core import Collection, Picture


@pytest.fixture
def paths(tmp_path):
    return album(tmp_path / "photos", 6)


def test_boxes_go_with_the_photo_before_them_and_hits_say_where_they_matched(paths, capsys):
    like, unlike = map(str, paths[:2])
    with Collection.open(paths[0].parent) as photos:
        photos.update()
        boxes = [Picture.read(like, box) for box in ((0, 0, 0.5, 0.5), (0.5, 0.5, 1, 1))]
        expected = [[str(hit.path), list(hit.box)] for hit in photos.search(boxes, [unlike])]
    words = ["--like", like, "--box", "0,0,.5,.5", "--box", ".5,.5,1,1", "--unlike", unlike]
    assert main(["search", str(paths[0].parent), *words, "--json", "--explain"]) == 0
    out, err = capsys.readouterr()
    assert [[hit["path"], hit["box"]] for hit in json.loads(out)] == expected
    assert "Following a thing in your examples." in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--box", "0,0,1,1"], "goes after"),
        (["--like", "a.jpg", "--box", "10,10,90,90"], "from 0 to 1"),
        (["--like", "a.jpg", "--box", ".5,0,.5,1"], "empty"),
    ],
)
def test_a_wrong_box_is_refused_with_the_cause(capsys, words, cause):
    with pytest.raises(SystemExit):
        main(["search", "photos", *words])
    assert cause in capsys.readouterr().err
