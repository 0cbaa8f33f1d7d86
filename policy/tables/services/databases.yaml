# Databases, and the tools that migrate them.
dropdb|dropuser|pg_dropcluster|pg_resetwal: {destroys: {database: [""]}}
pg_restore: {destroys: {database: [--clean|-c -d|--dbname]}}
mongorestore|mongoimport: {destroys: {database: [--drop]}}
mysqladmin|mariadb-admin: {destroys: {database: [drop]}}
redis-cli|valkey-cli: {destroys: {database: ["^ del|unlink $(*", "^ del|unlink $*"]}}
bq: {area: database, destroys: {database: [load|query --replace]}}
influx|turso|etcdctl|nodetool|atlas: {area: database, spares: [migrate, clearsnapshot, auth], reveals: [tokens create]}
cypher-shell: {destroys: {database: ["match?(?)?detach?delete*"]}}
rails|rake:
  tasks: true
  destroys:
    database: ["db:drop*|db:reset*|db:purge*|db:schema:load*|db:structure:load|db:setup|db:truncate_all|db:seed:replant|db:fixtures:load",
      db:migrate version=0]
    package: [^ release $]
  spares: [^ destroy|d]
  reveals: [credentials:show|credentials:fetch|secrets:show]
manage.py|django-admin:
  tasks: true
  destroys: {database: [^ flush|reset_db|reset_schema, migrate * zero]}
  dry_run: [--fake|--plan]
artisan:
  tasks: true
  destroys: {database: [migrate:refresh], queue: [queue:flush|horizon:clear], secret: [key:generate --force]}
  reveals: [config:show database*|services*|mail*|app.key]
console:
  tasks: true
  destroys: {database: ["doctrine:fixtures:load|d:f:l|d:d:d|d:s:d", "doctrine:migrations:migrate|d:m:m first|0"]}
  dry_run: [--append]
  reveals: [debug:dotenv]
mix:
  tasks: true
  destroys: {database: [ecto.drop|ecto.reset|ash.reset, ecto.rollback --all], package: [hex.publish|hex.retire]}
  spares: [deps.*]
alembic: {tasks: true, destroys: {database: [downgrade base|*@base]}, dry_run: [--sql]}
flask: {like: alembic}
prisma: {tasks: true, destroys: {database: [db push --force-reset|--accept-data-loss]}}
drizzle-kit: {destroys: {database: [push* --force]}}
knex: {destroys: {database: [migrate:rollback --all]}, tasks: true}
sequelize|sequelize-cli: {tasks: true, destroys: {database: [db:migrate:undo:all|db:seed:undo:all]}}
typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm|diesel|sqlx: {tasks: true, destroys: {database: [migration redo --all]}}
flyway|liquibase: {area: database}
goose: {tasks: true, destroys: {database: [reset $, down-to 0]}}
dbmate|sea-orm-cli: {area: database}
migrate: {area: database, destroys: {database: [down $, down -all]}}
sqitch: {destroys: {database: [revert $]}}
dotnet:
  tasks: true
  destroys: {database: [ef database update 0], package: [nuget push|delete]}
  spares: [migrations remove, ^ remove|publish|clean|sln|tool]
  reveals: [user-secrets list]
wp: {tasks: true, destroys: {database: [site empty|delete, post|user|comment delete]}, reveals: [config get SECRET, config list]}
drush: {tasks: true, destroys: {database: [site:install|site-install|si|sql:sync|sql-sync]}}
pscale|neonctl|neon|xata|edgedb|gel|cbt|couchbase-cli: {area: database}
hasura: {destroys: {database: [migrate apply --down=all], gateway: [metadata clear]}}
