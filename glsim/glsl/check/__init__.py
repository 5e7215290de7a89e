"""From the syntax tree to the checked tree: names, types and every rule of one shader."""
