"""The text of Eclipse decks and GRDECL files, as keywords and records."""
