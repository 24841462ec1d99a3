"""The formats that library systems load. `crosswalk` says which value goes where in each."""
