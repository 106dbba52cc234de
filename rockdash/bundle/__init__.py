"""A Windows zip with its own Python and all libraries, for a laptop with neither Python nor the internet."""
