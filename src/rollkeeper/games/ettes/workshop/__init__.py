"""What Ettes Eternal gives its designers: things to try, and sensible builds of its classes."""
