"""Reading the texts to parse. Each document is a graph without components: an id, a text and meta.

A module for files of one document has `read(data, notes)`, and one for tables has
`rows(stream, name, columns, notes)`. Each is imported when it is used.
"""

from .columns import Columns
from .reading import count_documents, read_documents
from .sources import KINDS, find_sources

__all__ = ["KINDS", "Columns", "count_documents", "find_sources", "read_documents"]
