"""Vertices given one at a time, display lists, evaluators, selection and feedback."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Immediate:
    pass
