"""Models, cameras and the scenes that the command line draws, on top of ordinary GL calls."""
