"""What a call would lose, and whose it is. Found by looking at the disk and asking git, before the call."""
