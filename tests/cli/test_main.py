import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from caifeng.cli import build

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield pytest.param(" ".join((*path, name)), command, id=" ".join((*path, name)))


@pytest.mark.parametrize(("name", "command"), list(commands(get_command(build()))))
def test_every_command_and_option_is_documented(name, command):
    assert re.search(rf"(caifeng |`){name}\b", MANUAL)
    options = [[*p.opts, *p.secondary_opts] for p in command.params if p.opts[0].startswith("-")]
    assert [names for names in options if not any(re.search(rf"(?<![\w-]){n}\b", MANUAL) for n in names)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_starts_without_the_others():
    for name in get_command(build()).commands:
        assert name in get_command(build(name)).commands
        assert len(get_command(build(name)).commands) <= 3


def test_help_loads_no_heavy_library():
    code = "import sys, caifeng.cli; caifeng.cli.build(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"aiohttp", "bs4", "jinja2", "numpy", "rich", "rjieba"}.intersection(loaded)


@pytest.fixture
def reviews(workspace, tmp_path):
    (tmp_path / "r.csv").write_text("评论\n" + "".join(f"好看😀{n}\n" for n in range(3000)), encoding="utf-8")
    workspace.import_file(tmp_path / "r.csv")
    return workspace


def test_emoji_on_a_gbk_console(reviews, run):
    assert run("search", "好看", env={"PYTHONIOENCODING": "gbk"}).status == 0


def test_a_reader_that_stops_early_gets_no_complaint(reviews):
    command = [sys.executable, "-m", "caifeng", "export", "reviews", "--json", "-w", reviews.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_wrong_call_exits_with_2(run):
    ran = run("crawl", "not a url")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
