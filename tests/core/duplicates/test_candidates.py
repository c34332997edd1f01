from random import Random

import numpy as np
from photo_files import encoded
from pictures import picture
from PIL import Image, ImageDraw, ImageOps
from snapshots import look_snapshot

from morelike.core.duplicates.candidates import candidate_sets
from morelike.features.decoding import decode
from morelike.features.sets import load_extractor
from morelike.features.thumbnail import encode_thumbnail, open_thumbnail


def codes(image, quality=92):
    thumbnail = encode_thumbnail(decode(encoded(image, "JPEG", quality=quality)).image)
    return load_extractor("look")(open_thumbnail(thumbnail))


def groups(rows, **options):
    return sorted(group.tolist() for group in candidate_sets(look_snapshot(rows, **options)))


def page(seed):
    random, image = Random(seed), Image.new("RGB", (600, 800), "white")
    for top in range(60, 740, 22):
        line = "".join(random.choices("etaoinshrdlu   ", k=random.randint(60, 70)))
        ImageDraw.Draw(image).text((50, top), line, fill="black", font_size=16)
    return image


def test_copies_group_and_similar_photos_do_not():
    scene = picture(1, (900, 600))
    visited = scene.copy()
    ImageDraw.Draw(visited).rectangle((400, 330, 440, 430), "black")
    copies = [codes(scene), codes(scene, 35), codes(ImageOps.scale(scene, 0.3), 70)]
    similar = [scene.crop((45, 30, 900, 600)), visited, scene.convert("L"), ImageOps.mirror(scene)]
    assert groups(copies + [codes(image) for image in similar]) == [[0, 1, 2]]


def test_pages_of_one_layout_are_told_apart():
    pages = [page(seed) for seed in range(20)]
    rows = [codes(each) for each in pages] + [codes(ImageOps.scale(pages[7], 0.6), 60)]
    assert groups(rows) == [[7, 20]]


def test_small_things_on_a_plain_ground_are_told_apart():
    def sky(*birds):
        image = Image.new("RGB", (900, 600), (120, 170, 230))
        for bird in birds:
            ImageDraw.Draw(image).circle(bird, 7, "black")
        return image

    rows = [codes(sky((100, 80))), codes(sky((560, 380))), codes(sky((100, 80)), 60)]
    assert groups(rows) == [[0, 2]]


def test_blank_frames_are_nobodys_copies_and_a_crowd_of_alike_ones_is_one_group():
    blank, scene = codes(Image.new("RGB", (90, 60))), codes(picture(2))
    noise = np.random.default_rng(0).integers(0, 2, (5000, len(scene)))
    rows = np.vstack([np.tile(blank, (5000, 1)), np.minimum(scene + noise, 255)])
    live = np.arange(10_000) != 9000
    assert groups(rows, live=live) == [[row for row in range(5000, 10_000) if row != 9000]]


def test_turned_copies_are_candidates():
    scenes = [picture(seed, (450, 300)) for seed in range(8)]
    rows = [codes(each.rotate(90 * turn, expand=True)) for each in scenes for turn in range(4)]
    assert groups(rows) == [list(range(first, first + 4)) for first in range(0, 32, 4)]


def test_nothing_to_group():
    assert groups([codes(picture(0))]) == []
