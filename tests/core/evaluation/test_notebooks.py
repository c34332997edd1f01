from labelled import indexed, labelled_folder

from morelike.core.evaluation import User, evaluate, pick_queries, read_labels


def test_results_show_as_thumbnails_and_an_evaluation_as_a_table(tmp_path):
    with indexed(labelled_folder(tmp_path / "photos", 8)) as photos:
        first, second = photos.paths()[:2]
        second.rename(second.with_stem("&amp;'"))
        photos.update(["look"])
        hits = photos.search(first, limit=10)
        page = hits._repr_html_()
        assert page.count("data:image/jpeg") == 10
        assert "&amp;amp;&#x27;" in page
        assert [each["path"] for each in hits.records()] == [str(hit.path) for hit in hits]
        result = evaluate(photos, pick_queries(read_labels(photos), 2), ["auto"], User(rounds=1))
        assert result._repr_html_().count("<tr") == 2
        assert [(each["search"], each["round"]) for each in result.records()] == [
            (0, 0),
            (0, 1),
            (1, 0),
            (1, 1),
        ]
