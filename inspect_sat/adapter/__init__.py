"""The catalogue in Inspect's terms, and the models that the plugin adds."""
