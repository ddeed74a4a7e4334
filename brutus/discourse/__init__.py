"""The step that sees a whole document: names, factuality, speakers and dates."""

from brutus.discourse.annotation import annotate
from brutus.discourse.view import Syntax

__all__ = ["Syntax", "annotate"]
