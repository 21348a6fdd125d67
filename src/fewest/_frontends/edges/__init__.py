"""Graphs as lists of edges: in columns, as spreadsheets save them, or in brackets, as programs print them."""
