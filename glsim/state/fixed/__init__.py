"""Transform, lighting, fog, texture environments and the other fixed-function state."""
