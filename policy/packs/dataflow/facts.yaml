# The facts that only this pack needs. policy/facts/README.md gives the format.

destinations:
  effects: [run, fetch, push]
  type: [string]
  computed: true
  evidence: true
  knows:
    connecting: [ssh, mosh, sftp, ftp, lftp, telnet, nc, ncat, netcat, dig, nslookup, host, ping]
    copying: [scp, rsync, rclone]
  doc: The hosts that an address, a remote shell, a socket tool, a remote copy or a snippet's code names.
