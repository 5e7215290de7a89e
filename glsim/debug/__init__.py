"""Tools that watch the pipeline."""
