"""The Explicit relations page, and the task on the shared pages."""
