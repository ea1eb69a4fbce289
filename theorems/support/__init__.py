"""What every layer needs: errors, files written whole, workers and users' modules."""
