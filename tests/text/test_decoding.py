import pytest

from caifeng.text.decoding import decode

PAGE = "<meta charset={}><title>陶喆专访</title><p>哈利·波特——这是一段普通的正文，用来测试编码。</p>"


@pytest.mark.parametrize("declared", ["gb2312", "utf-8"])
@pytest.mark.parametrize("actual", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_the_bytes_count_for_more_than_the_declared_charset(declared, actual):
    assert decode(PAGE.format(declared).encode(actual), html=True) == PAGE.format(declared)
