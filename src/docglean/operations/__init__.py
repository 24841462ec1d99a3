"""What a user can do with docglean. This is the only code that joins the parts."""
