"""Projections onto a few variables each, added up by saturated cost partitioning. They suit any rules."""
