import sys

from voice_game.app.cli import main

sys.exit(main())
