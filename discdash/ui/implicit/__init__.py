"""The Implicit relations page."""
