# Downloaders and database clients.
curl:
  options:
    flag: [-O --remote-name, -I --head, --proxy-insecure]
    value: [-X --request, -H --header, -u --user, -A --user-agent, -e --referer, -x --proxy, -m --max-time, -w --write-out,
      --connect-timeout, --retry, --retry-delay, --retry-max-time, -b --cookie, -r --range, -C --continue-at, --proto,
      --cacert, -E --cert, --key, --resolve, --max-redirs, --limit-rate, --data-raw, --output-dir, -K --config,
      --unix-socket, --oauth2-bearer, -o --output]
    upload: [-d --data, --data-binary, --data-urlencode, --json, -F --form]
    read: [-T --upload-file]
    write: [-D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr]
    url: [--url]
  operands: [url...]
  analysis: curl
wget:
  options:
    flag: [--spider, -r --recursive, -m --mirror]
    value: [-O --output-document, -P --directory-prefix, --header, -U --user-agent, -T --timeout, -t --tries, --user,
      --password, --post-data, -e, -l --level, -A --accept, -R --reject, -w --wait, --limit-rate]
    read: [-i --input-file, --post-file, --body-file]
    write: [-o --output-file, --save-cookies]
    append: [-a --append-output]
  operands: [url...]
  analysis: wget
http: {options: {write: [-o --output], value: [-a --auth]}, operands: [url, url]}
https: {like: http}
xh: {like: http}
fetch: {options: {write: [-o]}, operands: [url...]}
lynx: {clusters: false, operands: [url...]}
aria2c: {options: {write: [-o --out], folder: [-d --dir]}, operands: [url...], opaque: true}
gh: {options: {value: [-R --repo]}, subcommands: true}
gh pr: {options: {value: [-R --repo]}, subcommands: true}
gh pr create:
  options:
    value: [-t --title, -b --body, -B --base, -H --head, -l --label, -r --reviewer, -a --assignee, -R --repo, -T --template]
    read: [-F --body-file]
gh pr edit: {like: gh pr create}
gh pr comment: {like: gh pr create}
gh pr merge: {options: {value: [-t --subject, -b --body, -R --repo], read: [-F --body-file]}, opaque: true}
gh pr checkout: {opaque: true}
gh issue: {like: gh pr create}
gh gist: {subcommands: true, opaque: true}
gh gist create: {options: {value: [-d --desc, -f --filename]}, operands: [read...]}
gh repo: {subcommands: true, opaque: true}
gh repo clone: {options: {value: [-u --upstream-remote-name]}, operands: [text, folder], opaque: true}
gh run: {options: {folder: [-D --dir]}, opaque: true}
gh release: {options: {folder: [-D --dir], write: [-O --output]}, opaque: true}
gh api: {options: {value: [-X --method, -H --header, -f --raw-field, -q --jq], upload: [-F --field], read: [--input]}, prints: download}

psql:
  options:
    sql: [-c --command]
    sql-file: [-f --file]
    value: [-d --dbname, -h --host, -p --port, -U --username, -v --set --variable, -F --field-separator, -P --pset]
    write: [-o --output, -L --log-file]
  stdin: sql
pgcli: {like: psql}
mysql:
  options:
    sql: [-e --execute, --init-command]
    optional: [-p --password]
    value: [-u --user, -h --host, -P --port, -D --database, -S --socket]
  stdin: sql
  language: mysql
mariadb: {like: mysql}
mycli: {like: mysql}
mysqlsh: {like: mysql}
mysqladmin: {options: {optional: [-p --password], value: [-u --user, -h --host, -P --port, -S --socket]}}
sqlite:
  clusters: false
  options:
    sql: [-cmd]
    value: [-separator, -nullvalue, -init]
  operands: [database, sql...]
  stdin: sql
  opaque: true
duckdb: {like: sqlite, options: {sql: [-c, -s, -cmd]}}
sqlcmd: {options: {sql: [-Q --query, -q], sql-file: [-i], value: [-S, -U, -P, -d], write: [-o]}, stdin: sql}
sqlplus: {clusters: false, stdin: sql}
clickhouse-client: {options: {sql: [-q --query], value: [-h --host, -u --user, -d --database]}, stdin: sql}
clickhouse: {like: clickhouse-client}
cockroach: {options: {sql: [-e --execute], sql-file: [-f --file]}, stdin: sql}
cqlsh: {like: cockroach}
snowsql: {options: {sql: [-q --query], sql-file: [-f --filename]}, stdin: sql}
trino: {like: cockroach}
hive: {like: cockroach}
beeline: {like: cockroach}
spark-sql: {like: cockroach}
influx: {clusters: false, options: {sql: [-execute]}, stdin: sql}
heroku: {subcommands: true, opaque: true}
heroku pg:psql: {like: psql}
usql: {like: psql}
bq: {subcommands: true}
bq query: {operands: [sql...], stdin: sql}
wrangler: {options: {sql: [--command], sql-file: [--file]}, opaque: true}
litecli: {options: {sql: [-e --execute]}, operands: [database], stdin: sql}
snow: {like: snowsql, opaque: true}
turso: {subcommands: true, opaque: true}
turso db: {like: turso}
turso db shell: {operands: [text, sql], stdin: sql}
supabase: {subcommands: true, opaque: true}
supabase db: {like: supabase}
supabase db query: {operands: [sql], stdin: sql}
# These open a database's shell, among much else.
manage.py: {opaque: true, subcommands: true}
manage.py dbshell: {operands: [sql...], stdin: sql}
rails: {stdin: sql, opaque: true}
prisma: {like: rails}
fly: {like: rails, subcommands: true}
flyctl: {like: fly}
mongosh: {options: {sql: [--eval], value: [--host, --port, -u --username, -p --password]}, stdin: sql}
mongo: {like: mongosh}
redis-cli: {options: {value: [-h, -p, -a, -n, -u, --user, --pass]}, operands: [sql], stdin: sql}
valkey-cli: {like: redis-cli}
pg_dumpall: {options: {write: [-f --file], value: [-d --dbname, -h --host, -p --port, -U --username, -l --database]}}
pg_dump: {options: {write: [-f --file], value: [-d --dbname, -h --host, -p --port, -U --username, -F --format, -t --table]}}
mysqldump: {options: {write: [-r --result-file], optional: [-p --password], value: [-u --user, -h --host]}}
