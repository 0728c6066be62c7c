import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.errors import CaifengError
from caifeng.records import Offer
from caifeng.shop.analysis.alternatives import on_sale
from caifeng.shop.analysis.matcher import relate
from caifeng.shop.analysis.titles import read, read_offers
from caifeng.shop.analysis.vocabulary import Vocabulary, vocabulary

PHONE = "华为 P70 手机 8GB+128GB 黑色"
CREAM = "自然堂 雪域精粹滋润霜50g 补水面霜"
BOOK = "深入浅出星图绘制 第2版"
COOLER = "美的(Midea) 1.5匹 变频 壁挂式空调 KFR-35GW/N8ABC1"


@pytest.mark.parametrize(
    ("title", "brand", "kind", "model"),
    [
        ("【直降】ＡＰＰＬＥ iPhone 15 128GB 黑色 双卡双待", "苹果", "手机", "iphone15"),
        ("华为/荣耀 9X 6GB+64GB 4000mAh大电池", "荣耀", "手机", "9x"),
        ("小米RedmiNote135G1亿像素8GB+128GB子夜黑", "小米", "手机", "note13"),
        ("青岚 Q7 智能手机 送手机壳", "青岚", "手机", "q7"),
        ("朵蔓 适用华为P70手机壳", "朵蔓", "保护套", "p70"),
        ("羅技 G502 滑鼠 鼠標 筆記本電腦通用", "罗技", "鼠标", "g502"),
        ("联想 ThinkPad E14 笔记本 i5-10210U 8G内存 512G固态硬盘", "联想", "笔记本", "e14"),
        ("小米路由器4C/4A 千兆 小米路由器4A", "小米", "路由器", "4a"),
        ("七彩虹 RTX 4060 Ti 显卡", "七彩虹", "显卡", "rtx4060"),
        (COOLER, "美的", "空调", "kfr35gw"),
        ("青岚 卡槽卡针四件套 手机卡托还原sim卡套", "青岚", "卡托", None),
        ("手工竹篮", None, None, None),
    ],
)
def test_reads_brand_kind_and_model(title, brand, kind, model):
    found = read(title)
    assert (found.brand, found.kind, next(map(str, found.models), None)) == (brand, kind, model)


@pytest.mark.parametrize(
    ("title", "quantity"),
    [
        ("雅漾 喷雾300ml*2", (600, "ml")),
        ("雅漾 喷雾300ml 赠喷雾50ml", (300, "ml")),
        ("蓝月亮 洗衣液 3kg", (3000, "g")),
        ("佰草集 面膜7片装", (7, "piece")),
        ("欧莱雅 洗发水700ml/400ml", None),
        ("金士顿 U盘 64G", None),
        ("九阳 电饭煲 4L", None),
    ],
)
def test_reads_what_the_price_buys(title, quantity):
    assert read(title).quantity == quantity


@pytest.mark.parametrize(
    ("left", "right", "relation"),
    [
        (PHONE, "【限时直降】HUAWEI P70 8+128G 手机 白色", "same"),
        (PHONE, PHONE + " 送手机壳", "same"),
        (PHONE, "华为 P70 手机 8GB+256GB 黑色", "variant"),
        (PHONE, PHONE + " 两台装", "variant"),
        (PHONE, "二手 " + PHONE, "variant"),
        (PHONE, PHONE + " 美版", "variant"),
        (PHONE, PHONE + " 国行 全网通版", "same"),
        (PHONE + " 4G全网通版", PHONE + " 5G全网通版", "variant"),
        ("朵蔓 一拖三数据线 iPhone 11 华为 快充", "朵蔓 磁吸弯头数据线 iPhone 11 游戏专用", "different"),
        ("朵蔓 液态硅胶手机壳 iPhone 11 防摔", "朵蔓 液态硅胶保护套 适用iPhone11 防摔 黑色", "same"),
        (PHONE, "华为 P70 手机壳 黑色", "different"),
        (PHONE, "华为 P70 Pro 手机 8GB+128GB 黑色", "different"),
        (PHONE, "华为 P60 手机 8GB+128GB P70同款", "different"),
        (PHONE, "小米 P70 手机 8GB+128GB 黑色", "different"),
        ("小米9 Pro 5G 手机 8GB+256GB", "小米CC9 Pro 手机 8GB+256GB", "different"),
        ("Redmi 7 3GB+32GB 手机", "Redmi Note 7 3GB+32GB 手机", "different"),
        ("三星 Galaxy S10 8GB+128GB 手机", "三星 Galaxy S10+ 8GB+128GB 手机", "different"),
        ("青岚 路由器4C/4A 千兆 无线穿墙 青岚路由器4A", "青岚 路由器4A 无线穿墙", "same"),
        ("青岚 路由器4C/4A 千兆 无线穿墙 青岚路由器4A", "青岚 路由器4C 无线穿墙", "different"),
        ("青岚 P20 充电宝 1万毫安", "青岚 P20 移动电源 20000mAh", "variant"),
        ("尼康 D750 单反相机 24-85mm 镜头套机", "尼康 D750 单反相机 24-120mm 镜头套机", "variant"),
        ("金士顿 DDR4 2400 8GB 笔记本内存条", "金士顿 DDR4 2400 8GB 台式机内存条", "variant"),
        (COOLER, "美的空调挂机 KFR-35GW/N8ABC1 以旧换新", "same"),
        (COOLER, COOLER.replace("ABC1", "XYZ3"), "different"),
        ("格力 空调 KFR-35GW/NhGc1B", "格力 空调 KFR-35GW/(35575)FNhAc-A1", "different"),
        ("海尔 XQG100-B12726 洗衣机", "海尔 XQG100-HB12726 洗衣机", "different"),
        ("九阳 L18-Y915S 破壁机", "九阳破壁机 Y915S 家用", "same"),
        ("华为 CP60 无线充电器", "适用华为 CP60 无线充电器", "different"),
        ("惠普 CF218A 黑色硒鼓", "绘岚惠普CF218A硒鼓 黑色", "different"),
        ("索尼 NP-FW50 电池", "沣岚索尼NP-FW50电池", "different"),
        ("七彩虹 B450M-G 主板", "七彩虹 B450M-HD 主板", "different"),
        ("联想 小新Air 14英寸 笔记本", "联想 小新Air 13.3英寸 笔记本", "different"),
        (CREAM, "【预售】CHANDO/自然堂雪域精粹滋润霜 50g 保湿", "same"),
        (CREAM, CREAM.replace("50g", "50g*2"), "variant"),
        (CREAM, "自然堂 雪域精粹滋润乳50g 补水", "different"),
        (CREAM, "自然堂 凝时鲜颜滋润霜50g 补水面霜", "different"),
        (BOOK, "正版包邮 深入浅出星图绘制（第二版） 名家推荐的入门教程", "same"),
        (BOOK, "深入浅出星图绘制 第3版", "variant"),
        (BOOK, "深入浅出星图绘制实战 第2版", "different"),
        ("星图绘制教程 上册", "星图绘制教程 下册", "different"),
        ("星图绘制详解——北半球的秋夜 全彩教程", "星图绘制详解——南半球的春夜 全彩教程", "different"),
        ("明解星图绘制 入门篇 教程", "明解星图绘制 中级篇 教程", "different"),
        ("明解星图绘制（赤道版）", "明解星图绘制（黄道版）", "different"),
        ("明解星图绘制（全彩版）", "明解星图绘制（微课版）", "same"),
        ("Sky 3.5从零开始学", "Sky 3.7从零开始学", "different"),
        ("深入浅出星图绘制 第二2版", BOOK, "same"),
        ("自然堂 雪域精粹眼霜 眼部精华液", "自然堂 雪域精粹精华液", "different"),
        ("自然堂 男士雪域精粹滋润霜50g 补水面霜", CREAM, "different"),
        ("自然堂 玫瑰莹润霜", "自然堂 玫瑰莹润乳", "different"),
        ("正版书籍 深入浅出星图绘制全彩版 第2版", BOOK, "same"),
        (f"{PHONE} 含充电宝套装", PHONE, "variant"),
        (f"【3支装】{CREAM}", CREAM, "variant"),
        ("norvik silver wall mount qx4410slv", "norvik tilting bracket QX4410-SLV", "same"),
        ("Sony WH-1000XM5 wireless headphones", "索尼 WH-1000XM5 降噪耳机", "same"),
    ],
)
def test_relation_either_way_round(left, right, relation):
    for pair in ((left, right), (right, left)):
        found, evidence = relate(*map(read, pair), vocabulary())
        assert (found, bool(evidence)) == (relation, True)


def test_a_small_storage_in_a_list_is_no_memory():
    assert dict(read("台电 P80 Pro 平板电脑 3+16G/32G 标配").configuration)["memory"] == "3GB"


@pytest.mark.parametrize(
    ("title", "is_theirs"), [("Greepu 格瑞普 电子秤", False), ("GreeKFR-35GW 空调", True), ("Gree 空调", True)]
)
def test_a_short_brand_runs_on_only_into_a_model(title, is_theirs):
    assert (read(title).brand == "格力") == is_theirs


@pytest.mark.parametrize("radio", ["移动联通2G", "联通移动4G", "电信4G", "全网通4G", "双4G"])
def test_a_network_is_no_memory(radio):
    assert "memory" not in dict(read(f"飞利浦 E311 直板按键 {radio} 双卡双待 老人手机").configuration)


@pytest.mark.parametrize(
    ("title", "sold"),
    [
        ("ipad mini5/mini4 平板 金色 mini4 64g", "ipad mini4 平板 金色 mini4 64g"),
        ("watch series5/4 手表 44mm/4代", "watch series4 手表 44mm/4代"),
        ("手环4/4pro 运动 【手环4】", "手环4 运动 【手环4】"),
        ("iphone x/xs/11 钢化膜 苹果x/xs/11", None),
        ("笔记本 8g/256g 银色 256g", None),
        ("童装 " + "120/" * 60, None),
    ],
)
def test_a_list_of_models_is_cut_to_the_one_on_sale(title, sold):
    assert on_sale(title) == (sold or title)


def test_what_only_fits_a_telephone_is_none():
    assert read_offers([Offer(title="青岚 手机游戏神器", category="手机配件")])[0].accessory
    assert read("有线手机电脑通用 苹果华为小米").kind is None
    assert read("金士顿 笔记本内存条 8G16G").kind == "内存"
    assert read("星图手机摄影 第2版").kind == "图书"


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("手机摄影从新手到高手 构图与用光技巧", "图书"),
        ("处理器设计原理与实现", "图书"),
        ("无人机系统设计与控制技术", "图书"),
        ("青岚 航拍无人机 新手入门 送教学视频", "无人机"),
        ("程序员机械键盘 Java Python编程专用 87键", "键盘"),
        ("Python编程学习平板电脑 零基础入门 10英寸", "平板"),
        ("老人手机 直板按键 大字大声", "手机"),
    ],
)
def test_a_book_is_not_the_goods_that_it_is_about(title, kind):
    assert read(title).kind == kind


def test_the_shops_word_for_an_obscure_brand_outweighs_the_one_that_is_copied_or_fitted():
    assert read("苹果iPhone11钢化膜", "朗岚").brand == read("Air苹果无线蓝牙耳机", "朗岚").brand == "朗岚"
    assert read("苹果iPhone11钢化膜", "其他").brand == read("苹果 iPhone 11 手机", "朗岚").brand == "苹果"


def test_a_narrow_kind_is_not_outvoted_by_its_broader_names():
    assert read("戴尔无线键鼠套装KM714激光无线鼠标 超薄无线键盘").kind == "键鼠"


def test_books_are_known_by_isbn_and_publisher():
    def book(title, **specs):
        return read_offers([Offer(title=title, specs=specs)])[0]

    ours = book("西游记", ISBN="978-7-02-000873-5", 出版社="人民文学出版社")
    assert relate(ours, book("四大名著之一 9787020008735"), vocabulary())[0] == "same"
    assert relate(ours, book("西游记 岳麓出版社"), vocabulary())[0] == "different"


PARTS = "华为 手机 壳 送 + 8 0 128 g ml x * 第 版 pro 【 】 ( ) / - . 寸 两 装 i5 代 ii 套装 适用 ™ ٣ İ".split()
titles = st.lists(st.sampled_from([*PARTS, " "]), max_size=12).map("".join) | st.text(max_size=30)


@given(titles, titles)
def test_any_titles_relate_alike_either_way_round(left, right):
    ours, theirs = read(left), read(right)
    assert relate(ours, theirs, vocabulary())[0] == relate(theirs, ours, vocabulary())[0]


def test_users_add_words():
    known = Vocabulary('brands = ["青岚 QingLan"]\nothers = ["竹篮 竹筐"]')
    found = read("qinglan 手编竹筐", known=known)
    assert (found.brand, found.kind) == ("青岚", "竹篮")


@pytest.mark.parametrize("text", ["brands = 3", "brand = []", "brands = [", "choices = []"])
def test_faulty_additions_are_refused(text):
    with pytest.raises(CaifengError):
        Vocabulary(text)
