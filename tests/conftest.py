import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which are not part of the repository."""
    folder = Path(os.environ.get("ARGRAPH_CORPORA", ROOT.parent / "shared" / "corpora"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set ARGRAPH_CORPORA to their folder")
    return folder
