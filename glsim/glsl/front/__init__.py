"""From text to a syntax tree: scan, preprocess, parse."""
