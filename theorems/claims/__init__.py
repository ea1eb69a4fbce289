"""The builder that authors use, and the frozen view that everything else reads."""
