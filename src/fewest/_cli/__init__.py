"""The commands, one to a file. Each parses, calls the API and prints."""
