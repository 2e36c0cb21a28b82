"""The edits that a deck can take, by what they change. Each edited keyword says so in a comment."""
