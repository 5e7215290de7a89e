"""glsim against the same device's own OpenGL. Run `python -m benchmarks --help`."""
