"""Learning the fields of a group: align its documents, propose rules, rank them, and cover the variable text."""
