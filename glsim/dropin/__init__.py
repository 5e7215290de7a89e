"""The C ABI and the window systems, through which unchanged programs reach glsim."""
