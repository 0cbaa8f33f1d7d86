"""Shell analysis: parse a command line and lower it to effects, without running any of it."""
