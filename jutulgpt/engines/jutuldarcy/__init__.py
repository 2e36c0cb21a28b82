"""JutulDarcy, embedded through juliacall."""
