"""A project folder: what is stored in it, and the work that is done on it."""
