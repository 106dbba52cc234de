"""The Stages page: its controls, its window on the drive and its charts."""
