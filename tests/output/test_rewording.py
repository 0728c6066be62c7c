import ast
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import caifeng
from caifeng.output.rewording import GAP, messages, reword

SOURCE = Path(caifeng.__file__).parent
COMMAND = re.compile(r"`caifeng (?!check)|caifeng \w+ [a-z]|(?<!\w)(?<!caifeng check )--[a-z{]")


def spelled(node):
    """A text of the source, with {} for each value."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


@cache
def nodes(pattern):
    return [node for file in SOURCE.glob(pattern) for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))]


def test_every_entry_is_a_message_of_the_source():
    texts = set(filter(None, map(spelled, nodes("**/*.py"))))
    whole = "\n".join(texts)

    def is_there(message):
        if message.isalpha():
            return message in texts
        # The source may put a message together from parts.
        return all(part.strip(" .:") in whole for part in GAP.split(message))

    assert [message for message in messages() if not is_there(message)] == []


@pytest.mark.parametrize("pattern", ["web/[!s]*.py", "workspace/background/*.py", "workspace/film/rulings.py"])
def test_the_apps_own_refusals_are_all_there(pattern):
    raised = [node.exc for node in nodes(pattern) if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call)]
    said = [text.replace("{}", "7") for call in raised for text in map(spelled, call.args) if text]
    assert said
    assert [text for text in said if reword(text, "zh") == text] == []


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_entry_is_found_and_names_no_command(language):
    for message in messages():
        text = GAP.sub("甲", message)
        said = reword(text, language)
        assert not COMMAND.search(said), message
        assert language == "en" or said != text


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("There is no job 7.", "没有任务 7。"),
        ("No poster: http://a/b: status 404.", "没有取到海报：http://a/b：状态码 404。"),
        ("a.csv, as reviews. Columns: text=内容, stars.", "a.csv，按评论导入。各列读作：内容 → 正文、stars → 星级。"),
        ("a.csv is empty. Nothing was changed.", "a.csv 是空文件。未作任何改动。"),
        (
            "a.csv: 2 rows could not be read.\n  a.csv, row 3: it has no text: 5",
            "a.csv：有 2 行无法读取。\n  a.csv 第 3 行：缺少正文：5",
        ),
        ("No film has the tag {0} timed out.", "没有影片带“{0} timed out”标签。"),
        ("Something new: and unknown.", "Something new: and unknown."),
    ],
)
def test_messages_within_and_after_one_another(message, said):
    assert reword(message, "zh") == said


@given(st.text("甲乙 .:;{}\n", max_size=40))
def test_what_is_not_known_is_left_alone(text):
    assert reword(text, "zh") == reword(text, "en") == text
