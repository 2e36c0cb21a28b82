"""Commands that look things up: in the documentation, among a spec's keys, and among past fixes."""

from typing import Any

import click

from jutulgpt.interfaces.commands.options import command, print_json, settings_from


@command
@click.argument("question", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 50), default=8, show_default=True, help="Sources to cite.")
def ask(question: tuple[str, ...], limit: int, as_json: bool, **flags: Any) -> None:
    """Answer a question about JutulDarcy from the installed documentation, with sources."""
    from jutulgpt.agent.models.clients import tiers
    from jutulgpt.interfaces.progress import live_progress
    from jutulgpt.knowledge.answers import answer
    from jutulgpt.knowledge.library import open_library

    settings, words = settings_from(flags), " ".join(question)
    with live_progress() as show:
        reply = answer(words, open_library(settings, lambda progress: show("Documentation", progress)), limit)
    if tiers("summarise", settings):
        from jutulgpt.agent.answers import answer_question
        from jutulgpt.agent.models.calls import Models

        reply = answer_question(words, reply, Models(settings))
    if as_json:
        print_json(reply)
    else:
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(reply.answer, code_theme="ansi_dark"))


@command
@click.argument("words", nargs=-1)
def keys(words: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """List a spec's keys: those of a section, such as `wells`, or those that match some words."""
    from jutulgpt.spec.keys import SECTIONS, matching

    rows = [
        {"key": key.name.replace("*", "NAME"), "unit": key.usual_unit, "takes": key.shape, "meaning": key.description}
        for key in matching(words)
    ]
    if as_json:
        print_json({"keys": rows})
    elif not words or not rows:
        click.echo(
            f"{'No key matches. ' if words else ''}Name some words, or a section: {', '.join(sorted(SECTIONS))}."
        )
    else:
        for row in rows:
            takes = row["takes"] if row["unit"] in ("", "1") else f"{row['takes']}, in a unit such as {row['unit']}"
            click.echo(f"{click.style(row['key'], bold=True)} ({takes})\n    {row['meaning']}")


@command
@click.option("--delete", "names", multiple=True, metavar="NAME", help="Delete this lesson.")
def lessons(names: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """List the fixes that were kept from past repairs."""
    import textwrap

    from jutulgpt.knowledge.lessons import Lessons

    store = Lessons(settings_from(flags))
    for name in names:
        store.delete(name)
        click.echo(f"Deleted {name}.", err=True)
    kept, problems = store.read()
    for problem in problems:
        click.echo(problem, err=True)
    if as_json:
        print_json({"folder": store.folder, "lessons": kept})
        return
    for lesson in kept if not names else []:
        click.secho(lesson.name, bold=True)
        click.echo(textwrap.indent(f"Error: {lesson.error}\nFix: {lesson.fix}", "  ") + "\n")
    click.echo(f"Lessons in {store.folder}: {len(kept)}.")
