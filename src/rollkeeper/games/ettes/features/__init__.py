"""The rules of single classes and their followers, where data alone cannot say them."""
