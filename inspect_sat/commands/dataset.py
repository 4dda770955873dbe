"""The verbs that make, check and publish dataset folders."""

from pathlib import Path

import click

_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _or_bundled(folder: Path | None) -> Path:
    from sat_dataset.store.folder import BUNDLED

    return folder or BUNDLED


@click.command()
@click.option("--out", required=True, type=_PATH, help="The folder to write.")
@click.option("--seed", type=click.IntRange(0), help="Default: that of the bundled copy.")
@click.option("--subset", multiple=True, help="A subset, such as twins. Default: all.")
def build(out: Path, seed: int | None, subset: tuple[str, ...]) -> None:
    """Write a dataset folder in the Hub's layout."""
    from sat_dataset.build import build
    from sat_dataset.subset import BUNDLED_SEED

    names = build(out, BUNDLED_SEED if seed is None else seed, subset)
    click.echo(f"Wrote {', '.join(names)} to {out}.")


@click.command()
@click.option("--out", required=True, type=_PATH, help="The Parquet file to write.")
def rules(out: Path) -> None:
    """Make the package's catalogue of sequence rules again, from all programs of six words."""
    from sat_dataset.sequences.rules import write_catalogue

    with out.open("ab"):  # Fails now, not minutes later, if the file cannot be written.
        write_catalogue(out)
    click.echo(f"Wrote {out}.")


@click.command()
@click.argument("folder", required=False, type=_FOLDER)
def verify(folder: Path | None) -> None:
    """Derive every label in FOLDER again. Default: the bundled copy."""
    from sat_dataset.verify import verify

    verify(_or_bundled(folder))
    click.echo("Every row and hash is right.")


@click.command()
@click.argument("folder", required=False, type=_FOLDER)
@click.option("--out", required=True, type=_PATH, help="The folder to write.")
def describe(folder: Path | None, out: Path) -> None:
    """Draw the statistics and the phase transition of FOLDER. Default: the bundled copy."""
    from inspect_sat.report.describe import describe

    describe(_or_bundled(folder), out)


@click.command()
@click.argument("repo_id")
@click.option("--from", "folder", type=_FOLDER, help="Default: the bundled copy.")
@click.option("--private", is_flag=True, help="Make the repo private.")
@click.option("--dry-run", is_flag=True, help="Verify and list the files, but upload nothing.")
def publish(repo_id: str, folder: Path | None, private: bool, dry_run: bool) -> None:
    """Upload a dataset folder to the Hub, and print the revision to pin."""
    from sat_dataset.publish import publish

    click.echo(publish(repo_id, _or_bundled(folder), private=private, dry_run=dry_run))
