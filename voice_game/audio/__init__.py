"""Sound on its way in and out: devices, the referee's own echo, and cutting speech from the stream."""
