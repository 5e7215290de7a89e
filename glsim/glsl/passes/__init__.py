"""Passes over the IR, one to a file."""
