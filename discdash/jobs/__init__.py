"""A queue of background work, and its workers."""
