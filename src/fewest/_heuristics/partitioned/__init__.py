"""Projections onto a few sites each, added up by saturated cost partitioning. They suit any rules."""
