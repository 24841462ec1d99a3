"""The pages, one module to each kind. Their markup is in `../html`."""
