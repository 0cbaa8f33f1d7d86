"""Taking a checkpoint. Nothing here writes to the index, the stash, refs or objects of a repository."""
