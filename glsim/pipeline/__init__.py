"""What a backend is given: state without GL's enums, storage handles, and commands."""
