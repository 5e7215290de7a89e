"""From checked shaders to a program: names meet, and everything gets its place."""
