"""Files: tables, work folders and the cache. Nothing here is pickled, and every byte has a checksum."""
