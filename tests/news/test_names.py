import pytest

from caifeng.news.analysis.names import names


@pytest.mark.parametrize(
    ("headline", "place"),
    [
        ("广西将救助响应调整为三级", "广西"),
        ("三亚启动防汛防风Ⅳ级应急响应", "三亚"),
        ("匈牙利宣布禁止进口农产品", "匈牙利"),
    ],
)
def test_a_listed_place_that_acts_is_a_place(workspace, headline, place):
    [named] = workspace.topics.names_in([headline])
    assert (named.people, named.organisations, named.places) == ((), (), (place,))


def test_a_person_named_like_a_county_stays_a_person():
    assert names(["本报记者周宁报道"])[0].people == ["周宁"]
