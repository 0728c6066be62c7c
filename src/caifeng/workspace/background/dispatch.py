"""Does what a task asks. Each process loads only the code of its own task."""

from functools import singledispatch
from pathlib import Path

from caifeng.collect.uploads import Uploads
from caifeng.errors import CaifengError
from caifeng.messages import joined, msg
from caifeng.workspace import Workspace
from caifeng.workspace.background import tasks
from caifeng.workspace.background.tasks import Result, Task
from caifeng.workspace.updates import catch_up


def perform(workspace: Workspace, task: Task, result: Result, folder: Path) -> None:
    """Fills in `result`, and leaves any files in `folder`. When it returns, pages show what it stored."""
    if isinstance(task, tasks.Import | tasks.Analyse) and task.upload:
        result.source = ", ".join(Uploads(workspace).names(task.upload)[:3])
    _do(task, workspace, result, folder)
    if isinstance(task, tasks.Storing):
        try:
            catch_up(workspace)
        except CaifengError as error:  # the task itself is done
            workspace.notify(error.message)


@singledispatch
def _do(task: Task, workspace: Workspace, result: Result, folder: Path) -> None:
    raise TypeError(task)


@_do.register
def _catch_up(task: tasks.CatchUp, workspace: Workspace, result: Result, _: Path) -> None:
    catch_up(workspace)


@_do.register
def _crawl(task: tasks.Crawl, workspace: Workspace, result: Result, _: Path) -> None:
    from caifeng.collect.crawls import crawl

    crawled = crawl(workspace, task.plan(), task.run(), so_far=result.take)
    result.take(crawled)
    result.problem = crawled.problem
    result.counts["new"] = crawled.new_records


@_do.register(tasks.Import)
@_do.register(tasks.Reread)
def _store(task: tasks.Import | tasks.Reread, workspace: Workspace, result: Result, _: Path) -> None:
    if isinstance(task, tasks.Reread):
        done = workspace.reread()
    else:
        done = workspace.import_file(Uploads(workspace).path(task.upload), kind=task.kind, columns=task.columns)
    result.imported = done.id
    result.counts = {f"{kind}s": count for kind, count in done.read.items()}
    result.counts |= {
        name: n for name in ("pages", "new", "updated", "known", "unreadable") if (n := getattr(done, name))
    }


@_do.register(tasks.Analyse)
@_do.register(tasks.AnalyseFilm)
def _analyse(task: tasks.Analyse | tasks.AnalyseFilm, workspace: Workspace, result: Result, folder: Path) -> None:
    from caifeng.workspace.background.reports import write_report

    result.report = write_report(workspace, task, folder).title


@_do.register
def _get_film(task: tasks.GetFilm, workspace: Workspace, result: Result, _: Path) -> None:
    got = workspace.film.get(task.query)
    found = [(got.film.id, got.film.film)] if got.film else [(one.id, one.film) for one in got.candidates]
    result.films = {id: f"{film.title} ({film.year})" if film.year else film.title for id, film in found}
    result.sites, result.undecided = got.sites, bool(found and not got.film)
    result.problem = None if result.undecided else got.problem


@_do.register
def _get_poster(task: tasks.GetPoster, workspace: Workspace, result: Result, _: Path) -> None:
    workspace.film.store_poster(task.film)
    shown = workspace.film.show(task.film, report=False)
    result.films = {shown.id: shown.film.title}


@_do.register
def _ask_shops(task: tasks.AskShops, workspace: Workspace, result: Result, _: Path) -> None:
    answer = workspace.shop.search(task.query, live=True)
    result.counts = {"offers": sum(len(one.listings) for one in answer.results)}
    result.links = {shop.shop: shop.url for shop in answer.asked if shop.problem}
    result.incomplete = bool(result.links)
    if workspace.incomplete:
        result.problem = msg("No shop gave its results.")


@_do.register
def _watch(task: tasks.Watch, workspace: Workspace, result: Result, _: Path) -> None:
    for number, done in enumerate([workspace.watch.once()] if task.once else workspace.watch.run(), 1):
        result.incomplete = bool(done.problems)
        result.links = {entry.name: entry.link for entry in workspace.watch.watched() if entry.link}
        for problem in done.problems:
            workspace.notify(problem)
        for name, count in (("articles", done.articles), ("alerts", len(done.alerts)), ("sent", done.sent)):
            result.counts[name] = result.counts.get(name, 0) + count
        summary = msg(
            "Round {number} at {time:%H:%M}: {articles:,} new articles, {alerts} alerts.",
            number=number,
            time=done.started,
            articles=done.articles,
            alerts=len(done.alerts),
        )
        workspace.progress(joined((summary, *done.problems)))


@_do.register
def _try_recipient(task: tasks.TryRecipient, workspace: Workspace, result: Result, _: Path) -> None:
    result.problem = workspace.watch.test(task.name)[task.name]
    result.counts = {"sent": int(not result.problem)}


@_do.register
def _doctor(_: tasks.Doctor, workspace: Workspace, result: Result, folder: Path) -> None:
    name = "caifeng-doctor.json"
    result.diagnoses, result.file = workspace.doctor(sample=folder / name), name


@_do.register
def _export(task: tasks.Export, workspace: Workspace, result: Result, folder: Path) -> None:
    name = f"{task.what}.{task.format}"
    result.counts = {task.what: workspace.export_file(task.what, folder / name, table=task.table)}
    result.file = name
