"""What draws write to and reads come from."""
