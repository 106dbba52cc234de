"""From a machine's log to boring cycles, their stable stages and their classes."""
