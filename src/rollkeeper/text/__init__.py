"""The one-line grammar that the command line, the shell, scripts and the command bar share."""
