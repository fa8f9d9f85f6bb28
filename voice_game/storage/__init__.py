"""What is kept on disk: settings, saved games, models and the error log."""
