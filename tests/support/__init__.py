"""What tests of any layer share."""
