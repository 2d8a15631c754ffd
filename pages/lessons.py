"""Walk me through it."""

from ui import shell

shell.enter()
