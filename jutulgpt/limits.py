"""The largest input that is accepted. Anything beyond is refused before memory is spent on it."""

MAX_CELLS = 5_000_000
MAX_STEPS = 20_000
MAX_WELLS = 2_000
MAX_NESTING = 32
"""Levels of YAML mappings, `include` calls or INCLUDE keywords."""
MAX_REQUEST_BYTES = 1_000_000
"""A prompt file, a spec or a script."""
MAX_DATA_BYTES = 2_000_000_000
"""A deck, a grid, an array or a table of observations."""
MAX_INCLUDES = 10_000
"""Files that one deck names, counting each time."""
MAX_ATTACHMENT_BYTES = 100_000_000
MAX_MEMBERS = 100_000
"""Runs of one study."""
MAX_OBSERVATIONS = 2_000_000
"""Cells in a table of observations."""
MAX_PAGES = 200
"""Of one attachment."""
MAX_QUESTION_LENGTH = 20_000
"""Characters in a question about the documentation."""
MAX_THREADS = 1024
