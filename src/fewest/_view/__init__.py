"""Pictures of positions, solutions and distance tables: SVG, a web page, plots and the terminal."""
