"""This package deals rounds, alone or at a table, keeps their shoes, and looks back at them."""
