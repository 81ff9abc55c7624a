"""Step one: what the message says, and what the failing code held. Nothing is judged here."""
