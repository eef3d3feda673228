"""Writing homebrew on a page: the form's fields, the text that a form comes to, and a draft's trial."""
