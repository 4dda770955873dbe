"""`inspect-sat grade`."""

import json
import sys

import click

from sat_scorers.errors import InputError


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--dataset", help="The folder or Hub repo that the ids are from.")
@click.option("--dataset-revision", help="The revision of that Hub repo.")
def grade(file: str, dataset: str | None, dataset_revision: str | None) -> None:
    """Grade replies made elsewhere: JSON Lines in FILE (or -), one verdict a line out.

    Each line has "task", "reply", and a row's "id" or the problem itself: "clauses" (with
    "items" for a menu) or "problem" (a share code).
    """
    from inspect_sat.commands.records import records
    from sat_dataset.grading import grade_record
    from sat_dataset.store.source import open_source
    from sat_files.text import as_text, open_binary

    source = open_source(dataset, dataset_revision)
    graded = failed = 0
    with as_text(sys.stdin.buffer if file == "-" else open_binary(file), file) as stream:
        for number, record in records(stream):
            try:
                verdict = grade_record(record, source)
                click.echo(json.dumps({"record": graded + failed + 1, **verdict}))
                graded += 1
            except InputError as error:
                click.echo(f"{file}, line {number}: {error}", err=True)
                failed += 1
    if failed:
        raise InputError(f"{failed} of {graded + failed} lines could not be graded.")
    if not graded:
        raise InputError(f"{file} has no replies. Give one JSON object a line.")
