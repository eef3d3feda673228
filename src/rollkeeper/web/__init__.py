"""The web table: the GM's screen, the players' phones, a shared screen and the JSON API. It holds no rule."""
