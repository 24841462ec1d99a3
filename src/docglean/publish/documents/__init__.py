"""Records as documents to read. `parts` lays them out once, and each format draws the parts."""
