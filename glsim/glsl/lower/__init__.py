"""From the checked tree to scalar IR."""
