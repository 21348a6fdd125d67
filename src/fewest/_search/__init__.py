"""The strategies choose, by `thresholds.py`. The other files are the algorithms, and choose nothing."""
