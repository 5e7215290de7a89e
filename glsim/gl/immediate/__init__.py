"""Vertices given one at a time, display lists, evaluators, selection and feedback."""
