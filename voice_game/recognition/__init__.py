"""From speech to evidence of what was said."""
