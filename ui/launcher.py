"""The `overfit-lab` command."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Serve the dashboard on this computer alone. Further arguments go to `streamlit run`."""
    dashboard = Path(__file__).resolve().parent.parent / "dashboard.py"
    cli.main(["run", str(dashboard), "--server.address", "127.0.0.1", *sys.argv[1:]])
