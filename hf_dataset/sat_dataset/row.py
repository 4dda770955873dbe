"""A row of the dataset, as the frameworks pass it around."""

from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]
