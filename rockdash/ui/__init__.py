"""The dashboard's parts. The scripts in pages/ put them together."""
