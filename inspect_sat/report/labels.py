"""Finding each point's label a place where it covers nothing."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

_DISTANCES = (9, 18, 30, 45, 65)
"""In points. From the second on, a line leads to the label."""
_ANGLES = (0, 180, 320, 140, 40, 220, 90, 270)


def _places(label: Annotation) -> Iterator[tuple[int, tuple[float, float], Bbox]]:
    """The nearest first: each distance, the offset of the label's centre, and its box."""
    label.xyann = (0, 0)
    box, scale = label.get_window_extent().padded(2), label.figure.dpi / 72
    for distance in _DISTANCES:
        for angle in map(math.radians, _ANGLES):
            x = distance * math.cos(angle) + round(math.cos(angle)) * box.width / 2 / scale
            y = distance * math.sin(angle) + round(math.sin(angle)) * box.height / 2 / scale
            yield distance, (x, y), box.translated(x * scale, y * scale)


def place(axes: Axes, label: Annotation, texts: Sequence[str], taken: list[Bbox]) -> None:
    """Give it the first of `texts` that fits, and add its box to `taken`. Hide it if none does."""
    for text in texts:
        label.set_text(text)
        for distance, offset, box in _places(label):
            is_inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
            if is_inside and not box.count_overlaps(taken):
                label.xyann = offset
                taken.append(box)
                if distance > _DISTANCES[0]:
                    x, y = axes.transData.transform(label.xy)
                    edge = min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1)
                    ends = label.xy, axes.transData.inverted().transform(edge)
                    axes.plot(*zip(*ends, strict=True), color=label.get_color(), lw=0.5, zorder=1)
                return
    label.set_visible(False)
