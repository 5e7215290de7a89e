"""Binding points and the object store, and how they become the commands that a backend takes.

Nothing here knows the numbers of GL's enums. `machine.State` is the root.
"""
