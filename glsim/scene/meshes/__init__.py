"""Mesh, Shader, Texture and Pipeline: a typed way to the same commands that GL calls make."""
