"""Overfit Lab. Start it with `streamlit run dashboard.py`."""

from ui import shell

shell.run()
