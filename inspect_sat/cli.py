"""The `inspect-sat` command. Each verb imports what it needs, so that the others start fast."""

import json
import logging
import sys
from pathlib import Path
from typing import Any

import click

from inspect_sat.stack_cli import stack
from sat_scorers.errors import InputError

_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class _Command(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from None


@click.group(cls=_Command)
@click.version_option(package_name="inspect-sat")
@click.pass_context
def main(context: click.Context) -> None:
    """Datasets, grading and reports for the inspect-sat tasks."""
    if context.invoked_subcommand != "lm-eval":
        logging.basicConfig(format="Warning: %(message)s")


main.add_command(stack)


def _or_bundled(folder: Path | None) -> Path:
    from sat_dataset.store.folder import BUNDLED

    return folder or BUNDLED


@main.command()
@click.option("--out", required=True, type=_PATH, help="The folder to write.")
@click.option("--seed", type=click.IntRange(0), help="Default: that of the bundled copy.")
@click.option("--subset", multiple=True, help="paper, twins, lineups or quartets. Default: all.")
def build(out: Path, seed: int | None, subset: tuple[str, ...]) -> None:
    """Write a dataset folder in the Hub's layout."""
    from sat_dataset import generators

    names = generators.build(out, generators.BUNDLED_SEED if seed is None else seed, subset)
    click.echo(f"Wrote {', '.join(names)} to {out}.")


@main.command()
@click.option("--out", required=True, type=_PATH, help="The Parquet file to write.")
def rules(out: Path) -> None:
    """Make the package's catalogue of sequence rules again, from all programs of six words."""
    from sat_dataset.sequences.rules import write_catalogue

    with out.open("ab"):  # Fails now, not minutes later, if the file cannot be written.
        write_catalogue(out)
    click.echo(f"Wrote {out}.")


@main.command()
@click.argument("folder", required=False, type=_FOLDER)
def verify(folder: Path | None) -> None:
    """Derive every label in FOLDER again. Default: the bundled copy."""
    from sat_dataset.verify import verify

    verify(_or_bundled(folder))
    click.echo("Every row and hash is right.")


@main.command()
@click.argument("folder", required=False, type=_FOLDER)
@click.option("--out", required=True, type=_PATH, help="The folder to write.")
def describe(folder: Path | None, out: Path) -> None:
    """Draw the statistics and the phase transition of FOLDER. Default: the bundled copy."""
    from inspect_sat.report.describe import describe

    describe(_or_bundled(folder), out)


@main.command()
@click.argument("repo_id")
@click.option("--from", "folder", type=_FOLDER, help="Default: the bundled copy.")
@click.option("--private", is_flag=True, help="Make the repo private.")
@click.option("--dry-run", is_flag=True, help="Verify and list the files, but upload nothing.")
def publish(repo_id: str, folder: Path | None, private: bool, dry_run: bool) -> None:
    """Upload a dataset folder to the Hub, and print the revision to pin."""
    from sat_dataset.publish import publish

    click.echo(publish(repo_id, _or_bundled(folder), private=private, dry_run=dry_run))


@main.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--dataset", help="The folder or Hub repo that the ids are from.")
@click.option("--dataset-revision", help="The revision of that Hub repo.")
def grade(file: str, dataset: str | None, dataset_revision: str | None) -> None:
    """Grade replies made elsewhere: JSON Lines in FILE (or -), one verdict a line out.

    Each line has "task", "reply", and a row's "id" or the problem itself: "clauses" (with
    "items" for a menu) or "problem" (a share code).
    """
    from sat_dataset.grading import grade_record
    from sat_dataset.json_records import records
    from sat_dataset.store.source import open_source
    from sat_dataset.textfiles import as_text, open_binary

    source = open_source(dataset, dataset_revision)
    graded = failed = 0
    with as_text(sys.stdin.buffer if file == "-" else open_binary(Path(file)), file) as stream:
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


@main.command()
@click.argument("logs", nargs=-1, required=True, type=_PATH)
@click.option("--out", required=True, type=_PATH, help="The folder to write.")
@click.option(
    "--examples/--no-examples",
    default=None,
    help="Quote problems and replies of all runs, or of none. Default: all but fresh_seed runs.",
)
def report(logs: tuple[Path, ...], out: Path, examples: bool | None) -> None:
    """Turn Inspect logs and lm-eval output folders into a leaderboard and figures."""
    from inspect_sat.report.command import report

    report(logs, out, examples)


@main.command("lm-eval", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def lm_eval(arguments: tuple[str, ...]) -> None:
    """lm-eval's own command line, with the model hf-4bit registered."""
    from sat_lm_eval.launch import main

    main(list(arguments))
