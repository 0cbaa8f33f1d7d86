# Buckets, backups, queues and secret stores.
rsync: {destroys: {sync: ["* *:* --delete*|--del"]}, dry_run: [-n|--list-only]}
lftp: {destroys: {sync: ["-e|-c=*mirror*-r*--delete*|*mirror*--delete*-r*|*rm?-r*", "*mirror*-r*--delete*"]}}
rclone:
  area: storage
  destroys: {sync: ["sync|bisync * *:*"], storage: [deletefile|cleanup|dedupe]}
  dry_run: [-n]
  reveals: [config show|dump]
gsutil: {area: storage, destroys: {sync: [rsync * gs://* -d]}, dry_run: [rsync -n]}
mc|mcli: {area: storage, destroys: {sync: [mirror --remove]}, dry_run: [--fake], reveals: [alias list|ls|export]}
s3cmd|s5cmd|b2|swift: {area: storage, destroys: {sync: [sync --delete*]}, spares: [^ package|build|test]}
hdfs|hadoop: {destroys: {storage: [dfs|fs -rm|-rmr|-expunge, namenode -format]}}
rbd|rados|ceph: {area: storage}
dvc: {destroys: {storage: [^ gc -c|--cloud, ^ destroy]}}
tarsnap: {destroys: {backup: [-d|--nuke]}}
azcopy: {area: storage, destroys: {sync: [sync --delete-destination]}, spares: [^ jobs]}
restic|rustic|borg|borgmatic|kopia|velero|pgbackrest|wal-g|duplicity|tmutil:
  area: backup
  destroys: {backup: [expire, ^ compact]}
  dry_run: [forget|prune -n]
zfs: {area: backup, destroys: {backup: [^ rollback]}, dry_run: [-n]}
kafka-topics|kafka-consumer-groups|kafka-acls|kafka-streams-application-reset:
  area: queue
  destroys: {queue: [--reset-offsets --execute, --remove]}
kafka-delete-records: {destroys: {queue: [""]}}
kafka-storage: {destroys: {queue: [^ format]}}
rabbitmqctl|rabbitmqadmin|nats|celery|rq: {area: queue, destroys: {queue: [^ reset|force_reset|empty]}, spares: [^ publish|control]}
vault|bao:
  area: secret
  destroys: {secret: [secrets|auth|audit disable, kv metadata delete]}
  spares: [token revoke -self]
  reveals: [kv get, ^ read|unwrap, token create|lookup, operator init]
  hides: ["sys/*|*/config|*/roles/*|*/role/*"]
op: {area: secret, reveals: [^ read|inject, document get, item get --fields|--field|--format|--otp, ^ signin --raw], hides: [-o|--out-file]}
doppler: {area: secret, reveals: [^ secrets $, secrets download --no-file, configure get token], hides: [--only-names]}
infisical: {area: secret, reveals: [^ secrets|export $]}
bw|lpass|chamber: {area: secret, reveals: [^ get|show|read|export|env|unlock, list items]}
pass|gopass: {area: secret, reveals: [^ show|otp|grep|cat, "^ */* $"], hides: [-c|--clip]}
consul: {area: database, spares: [services deregister]}
security: {destroys: {secret: [delete-*]}, reveals: [find-*-password -w|-g, dump-keychain -d]}
secret-tool: {destroys: {secret: [^ clear]}, reveals: [^ lookup|search]}
keyring: {destroys: {secret: [^ del]}, reveals: [^ get]}
sops: {reveals: [-d|--decrypt, ^ decrypt], hides: [-i|--in-place|--output]}
ansible-vault: {reveals: [^ view, decrypt --output=-]}
gpg|gpg2: {destroys: {secret: [--delete-secret-*]}, reveals: [--export-secret-*], hides: [-o|--output]}
dotenvx: {reveals: [^ get $, get SECRET, ^ keypair, decrypt --stdout]}
aws-vault: {reveals: [^ export]}
git: {reveals: [^ credential|credential-* fill|get]}
docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass: {reveals: [^ get]}

# The environment.
env: {environment: ["", "-0"]}
printenv: {environment: ["", "-0"], reveals: [SECRET]}
set: {environment: [""]}
export|declare|typeset: {environment: ["", -p, -x]}
echo|printf: {prints_words: true}
grep|egrep|rg: {searches: true}
