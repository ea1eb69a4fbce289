"""What only proposes or explains. The kernel checks all of it."""
