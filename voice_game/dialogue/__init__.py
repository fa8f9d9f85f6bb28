"""From phrases, taps and time to moves and announcements. It is pure: nothing here touches a device or the key."""
