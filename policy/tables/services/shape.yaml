# What the command lines of most services share. docs/services.md describes each field.
"*":
  # Verbs that destroy, from the most telling to the least.
  verbs:
    anywhere: [destroy, terminate, deprovision, decommission, undefine, obliterate, unpublish, yank]
    in_tools: [delete, del, purge, wipe, drop, truncate, erase, nuke, expunge, rb]
    in_services: [remove, rm, rmr, prune, forget, uninstall, deregister, unregister, teardown, revoke, undeploy]
    with_data: [reset, clear, flush, fresh, empty, recreate, clean]
  # The words after one of these are names, whatever they say.
  harmless_verbs: [add, annotate, apply, attach, build, can-i, check, commit, completion, config, confirm, connect,
    consume, copy, cp, create, deploy, describe, dev, diff, docs, doctor, download, echo, edit, exec, execute, explain,
    export, find, fmt, format, g, gen, generate, get, grep, help, history, import, info, init, inspect, install,
    invoke, label, lint, list, log, logs, ls, make, man, new, open, plan, preview, print, produce, pub, pull, push,
    put, query, read, rename, restart, revision, run, say, scaffold, scale, search, send, serve, set, show, spec, start,
    stat, status, stop, tail, template, test, trigger, up, update, upgrade, upload, validate, verify, view, wait,
    watch, why, write]
  # Options that take no value, so that the next word is an operand.
  flags: [-f, -y, -r, -q, -rf, --all, --debug, --force, --if-exists, --json, -json, --quiet, --recursive, --verbose, --yes]
  # Options whose value is the name of what is destroyed.
  naming_options: [--*name, --*names, --*id, --*ids, --*identifier, --*arn, --app, --bucket, --cluster, --collection, --database,
    --db, --domain, --file, --filename, --flag, --index, --namespace, --project, --queue*, --stack, --stage, --table, --topic, --zone]
  confirmed: [-y|--yes|-f|--force|--confirm|--no-confirm|--auto-approve]
  # After one of these, a tool that is not listed may run one that is.
  launching: [run, exec, ssh, --]
  # What follows is the name of a new migration.
  spares: ["*migrat*:make|*migrat*:create|*migrat*:generate|*migrat*:new *"]
  help: [--help|-help|-h=|--usage, help $]
  dry_run:
    - --dry-run|-dry-run|--dryrun|--dry|--what-if|-whatif|--preview|--preview-only|--pretend|--simulate|--noop|--no-op
    - --generate-cli-skeleton|--dump-sql
    # A stand-in on this machine, or a registry for trials.
    - --endpoint-url|--endpoint|--registry|--repository-url|--publish-url=*//localhost*|*//127.0.0.1*|*//localstack*|*//test.pypi.*
    - --context|--kube-context=kind-*|k3d-*|minikube|docker-desktop|rancher-desktop|orbstack|colima
  destroys:
    package: [^ publish $]
    infrastructure: [^ down --stack|--stage]
  # A step back is routine, except there.
  in_production: [rollback, downgrade, revert, undo, down, redo]
  production: [prod, production, live]
  # A database or a volume with one of these in its name is made again by whatever uses it.
  throwaway: [test, tests, testdb, tmp, temp, scratch, e2e]
  test_settings: [RAILS_ENV, RACK_ENV, MIX_ENV, NODE_ENV]
  # Nouns for what is simply made again, or holds nothing.
  recreated: [alias, assignee, bookmark, browser, build, cache, cached, clipboard, completion, config, container,
    context, cookie, coverage, dependency, dep, device, dist, emulator, extension, hook, import, invalidation, label, layer,
    lock, login, metadata, module, orphan, plugin, pod, preference, profile, reaction, reviewer, sandbox, scroll, session, setting,
    shim, simulator, tagging, temp, tmp, toolchain, unused, venv, virtualenv, window, worktree]

# An area's `data` nouns tell even in the name of a script. Its other `nouns` tell in a tool's command.
# The tools of a `broad` area reach into the others, so there the noun picks the area.
area/database:
  data: [database, db, table, schema, keyspace, postgres, postgresql, pg, mysql, mariadb, mongo, mongodb, redis, firestore,
    dynamodb, migrate, migration, dataset, datasource, datastore]
  nouns: [sql, rds, spanner, bigtable, cosmosdb, redshift, elasticache, docdb, alloydb, d1, kv, collection, document, measurement]
area/volume: {data: [volume, pvc], nouns: [disk, filesystem, file system, efs]}
area/cluster: {data: [cluster, namespace, k8s, kubernetes], nouns: [eks, aks, gke, nodegroup, nodepool, node pool]}
area/infrastructure:
  broad: true
  data: [infra, infrastructure, stack, vm, droplet, prod, production, staging]
  nouns: [instance, server, machine, network, vpc, subnet, firewall, resource, function, datacenter]
area/hosting: {broad: true, nouns: [app, application, site, project, environment, deployment, service, addon]}
area/storage: {data: [bucket, s3, storage container], nouns: [storage, pool, blob, object, s3api, r2, gs]}
area/backup: {data: [backup], nouns: [snapshot, recovery point, glacier, archive, ami]}
area/queue: {data: [queue, topic, kafka], nouns: [stream, exchange, consumer, vhost, sqs, sns, pubsub, kinesis, servicebus, eventhub]}
area/search: {data: [search index, elasticsearch, opensearch], nouns: [index, indices, indexes, search]}
area/secret: {nouns: [secret, vault, keyvault, secretsmanager, kms, credential, certificate, cert, key, parameter, variable, env, token]}
area/dns: {data: [dns], nouns: [zone, domain, route53, route53domains, record set, hostname]}
area/cdn: {nouns: [cdn, distribution, cloudfront, pullzone, afd]}
area/gateway: {nouns: [gateway, apigateway, apigatewayv2, apim, apigee, api, route, upstream, load balancer, loadbalancer, lb, elb, elbv2]}
area/ci: {nouns: [pipeline, workflow, runner, codebuild, codepipeline, artifact]}
area/monitoring: {nouns: [monitor, monitoring, dashboard, alert, alarm, cloudwatch, log group, logging, slo, synthetic]}
area/feature-flag: {nouns: [flag, experiment, segment, appconfig]}
area/mail: {nouns: [mail, mailbox, ses, sesv2, suppression, audience, contact]}
area/payment: {nouns: [customer, invoice, coupon, payment]}
area/code-host: {nouns: [repo, repository, codecommit]}
area/package: {nouns: [registry, ecr, acr, codeartifact, container image]}
area/other: {broad: true, data: [data, tenant], nouns: [account, realm, organization, organisation, org, user, team, role, record, subscription]}
area/sync: {}
area/http: {}
area/merge: {}

# How a command comes to print credentials.
shape/credentials:
  # The last word of a secret's name ends so.
  endings: [token, secret, secrets, password, passwd, passphrase, credential, credentials, apikey, dsn]
  # Or the name holds one of these as whole words.
  names: [_pass, _pwd, _pat, _key, _auth, secret_key_base, database_url, db_url, postgres_url, mysql_url, redis_url, mongo_url,
    mongo_uri, mongodb_uri, database_uri, amqp_url, broker_url, webhook_url, connection_string]
  not_names: [public, publishable, anon, cache, primary, sort, partition, foreign, idempotency, page, next, issue, project, site, has, use, skip]
  # A search for one of these is after secrets.
  searches: [token, secret, pass, key, credential, auth, dsn, aws, database, db_, stripe, openai, anthropic, private]
  reveals:
    - --show-token|--show-secret|--show-secrets|--show-password|--show-sensitive|--reveal|--with-decryption
    - auth token $
    - secret|secrets|password|credential|credentials|token get|show|view|read|reveal|print|access|export|decrypt
    - get|show|view|read|reveal|print|export password|credentials|token|secret-value
    - auth:token|auth-token|access-token|print-*token|get-*token|get-*password|get-secret|get-secret-value|show-*password
  # These print their input, as does any filter of the `commands` table.
  printers: [base32, base64, bat, column, fold, fx, gron, hexdump, jq, json.tool, json_pp, jwt, less, more, nl, od, paste, strings, xxd, yq]
  # A query of jq or yq that ends so shows no value.
  hiding_queries: [keys, "keys[]", keys_unsorted, length, type, .name, .key, .metadata, .expiration, .expireson, .expires_at]

# How a request tells that it destroys.
shape/http:
  methods: [-X, --request, --method, -m]
  bodies: [-d, --data*, --json, -F, -f, --form, --field, --raw-field, --post-data, --post-file, --body*, --raw, --input]
  # In a body, with its spaces and quotes removed.
  destroying_bodies: ["<delete>*", "{delete:*", "action=delete*", "*&action=delete*", "_method=delete*", "*&_method=delete*",
    "droptable*", "dropdatabase*", "truncatetable*", "q=drop*", "{query:droptable*", "{query:dropdatabase*", "*{action:delete[,}]*"]
  # Nothing of value is behind these.
  local_hosts: [localhost, "*.localhost", "127.*", 0.0.0.0, "[[]::1]", host.docker.internal, "*.test", httpbin.org,
    jsonplaceholder.typicode.com, postman-echo.com, reqres.in]
  # Kinds of thing in an address that are simply made again.
  recreated: [assignee, cache, cart, cookie, follow, following, label, like, lock, logout, pit, reaction, reviewer, scroll, session, star, starred]
  # Addresses that empty something, though their verb alone would not tell.
  emptying: [flushall, flushdb, reset-db, reset-database]
