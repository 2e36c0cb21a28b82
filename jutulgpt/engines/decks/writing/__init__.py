"""Events as keywords, for the schedule of a rendered deck or of a user's own."""
