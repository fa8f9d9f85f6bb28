"""From evidence, or a typed line, to what somebody meant."""
