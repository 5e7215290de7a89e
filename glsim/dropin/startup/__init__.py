"""A folder for PYTHONPATH, through which each Python process installs glsim as it starts."""
