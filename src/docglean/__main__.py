"""`python -m docglean`."""

from docglean.cli import main

if __name__ == "__main__":
    main()
