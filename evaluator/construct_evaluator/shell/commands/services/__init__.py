"""What a command destroys on a service, and which credentials it prints, by the `services` table."""
