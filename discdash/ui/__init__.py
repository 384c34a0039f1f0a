"""The dashboard: its shell, URL state and widgets, and one folder per page."""
