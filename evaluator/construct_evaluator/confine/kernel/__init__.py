"""What Linux offers: mounts, and system calls that wait for our answer."""
