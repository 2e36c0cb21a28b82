"""The checks behind a verdict, before and after the solve."""
