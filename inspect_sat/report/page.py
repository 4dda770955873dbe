"""The one self-contained page."""

import base64
from collections.abc import Mapping
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from inspect_sat.report import cells
from inspect_sat.report.charts import Chart
from inspect_sat.report.examples import Example
from inspect_sat.report.names import contestant_words, grouped
from inspect_sat.report.records import Run
from inspect_sat.report.standings import Standing
from inspect_sat.report.text import printable


def page(
    boards: list[list[Standing]],
    sections: Mapping[str, list[Chart]],
    files: Mapping[str, bytes],
    examples: Mapping[Run, list[Example]],
    notes: list[str],
) -> bytes:
    """`files` holds the figures, which the page embeds."""
    environment = Environment(
        loader=PackageLoader("inspect_sat.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = environment.get_template("index.html").render(
        boards=boards,
        sections=sections,
        examples=grouped(examples.items(), lambda item: item[0].title),
        notes=notes,
        release=version("inspect-sat"),
        table=cells.table,
        ranked_by=cells.ranked_by,
        remarks=cells.remarks,
        interval=cells.interval,
        words=lambda run: ", ".join(contestant_words(run.contestant, run.variant)),
        image=lambda chart: base64.b64encode(files[f"figures/{chart.name}.svg"]).decode(),
    )
    return printable(html).encode()
