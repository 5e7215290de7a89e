"""Runs piglit's compiler and shader tests on glsim. docs/conformance.md is the manual."""
