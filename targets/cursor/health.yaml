# What can turn Cursor's hooks off. docs/sync.md explains each key.
trust:
  how: open the folder in Cursor and trust the workspace
