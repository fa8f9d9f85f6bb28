"""From phrases, taps and time to moves and announcements. Nothing here touches a device or the key."""
