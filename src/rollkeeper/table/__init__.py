"""The one authority: every front end submits its commands to a `Table`."""
