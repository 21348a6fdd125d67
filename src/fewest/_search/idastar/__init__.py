"""IDA*, for rules and for functions."""
