"""A glfw window that shows a context, its inspector, and the program behind `glsim view`."""
