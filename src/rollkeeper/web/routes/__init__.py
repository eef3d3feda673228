"""The routes, by the door that they are behind: /gm, /play and /join, /screen, and /api."""
