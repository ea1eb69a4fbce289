"""Models and figures that several claims use."""
