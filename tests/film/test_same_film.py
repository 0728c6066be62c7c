import pytest

from caifeng.film.library import bundled_library
from caifeng.film.matching import SAME_FILM, profile
from caifeng.film.merging import merge
from caifeng.film.tagging import tag
from caifeng.records import Film

CREW = {"directors": ("闻栖迟",), "cast": ("沈砚舟",)}


def matched(film, *candidates):
    [matches] = SAME_FILM.matches([profile(film)], [profile(candidate) for candidate in candidates])
    return [match.place for match in matches]


@pytest.mark.parametrize("title", ["霧港來信", "雾港来信（普通话）", "雾港来信 (2019)", "雾港·来信"])
def test_spellings_of_one_title_match(title):
    assert matched(Film(title=title), Film(title="雾港来信", year=2019)) == [0]


@pytest.mark.parametrize(
    "other",
    [
        Film(title="雾港来信", year=1987, directors=("屠望川",)),
        Film(title="雾港来信2", year=2020, **CREW),
        Film(title="雾港来信 第二季", year=2019, imdb="tt1", **CREW),
    ],
)
def test_remakes_sequels_and_seasons_do_not(other):
    assert matched(Film(title="雾港来信", year=2019, imdb="tt1", **CREW), other) == []


def test_a_bare_title_that_fits_two_films_matches_neither():
    assert matched(Film(title="雾港"), Film(title="雾港", year=1987), Film(title="雾港", year=2019)) == []


def test_a_late_release_matches_and_the_time_tag_follows_the_first():
    late = Film(title="雾港", release_dates=("2018-12-14",), rating=9.0, minutes=90, **CREW)
    first = Film(title="雾港", year=1998, **CREW)
    assert matched(late, first) == [0]
    assert [t.name for t in tag(merge([late, first]), bundled_library()) if t.facet == "time"] == ["90年代"]


@pytest.mark.parametrize(
    ("word", "name"),
    [("搞笑", "喜剧"), ("武俠片", "武侠"), ("ＳＣＩ－ＦＩ", "科幻"), ("治愈系", "治愈"), ("4K", None), ("", None)],
)
def test_flatten(word, name):
    entry = bundled_library().flatten(word)
    assert (entry and entry.name) == name


def test_a_tag_comes_once_with_all_its_evidence():
    [found] = tag(Film(title="面馆", genres=("喜剧片",), site_tags=("搞笑", "VIP")), bundled_library())
    assert (found.name, found.evidence) == ("喜剧", ("genre: 喜剧片", "site's word: 搞笑"))
