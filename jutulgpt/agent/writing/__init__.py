"""A language model writing Julia, with tools and bounded repair."""
