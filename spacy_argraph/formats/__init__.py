"""Reading and writing annotated data. Each format is a module, imported when it is used.

A reader is `read(file, options)`. A writer is `write(graphs, stream, options)` for a file,
`write_folder(graphs, folder, options)` for a folder, or `dumps(graph, options)` for a format that
holds one document in a file.
"""

from .reading import READERS, read_graphs
from .writing import WRITERS, write_graphs

__all__ = ["READERS", "WRITERS", "read_graphs", "write_graphs"]
