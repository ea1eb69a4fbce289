"""A run and an audit as plain data, and their JSON."""
