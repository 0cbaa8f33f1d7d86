# Containers, clusters, clouds and hosting.
docker|podman|nerdctl:
  destroys:
    volume: [volume rm|remove|prune, system prune --volumes, system reset, compose down|rm -v|--volumes, machine rm|reset]
    cluster: [stack rm|remove|down, service rm|remove, swarm leave --force]
    secret: [secret rm|remove]
    package: ["push *:latest|*:stable|*:prod*|*:v[0-9]*|*:[0-9]*.*"]
  dry_run: [push localhost*|127.0.0.1*]
  reveals: [inspect --format|-f=*.env*]
  settings: [compose config|convert]
  hides: [-q|--quiet|--services|--volumes|--images|--profiles|--networks|--hash|--no-interpolate|--variables|-o|--output]
  # What this starts has only the variables that it is given.
  starts_empty: [^ run, container run]
docker-compose|podman-compose|sail:
  like: docker
  destroys: {volume: [down|rm -v|--volumes]}
  settings: [^ config|convert]
sail: {tasks: true}
vagrant|colima|limactl|multipass: {destroys: {volume: [^ destroy|delete|purge]}}
kubectl|oc|k:
  destroys:
    cluster: [^ delete, apply --prune, replace --force, drain --delete-emptydir-data|--delete-local-data,
      ^ delete pod|pods|po --all -a|--all-namespaces]
  spares: ["^ delete pod|pods|po|pod/*|pods/*|po/*|job|jobs|job/*|rs|replicaset|replicasets|event|events|lease"]
  reveals: ["get secret|secrets|secret/*|secrets/*|*,secret*|secret*,* -o|--output=json|yaml|*data*|*{}*|*{.}*",
    get secret|secrets|secret/* --template, config view --raw|--flatten, create token, whoami -t, ^ view-secret]
helm: {destroys: {cluster: [^ uninstall|delete|del|un], package: [^ push|cm-push]}, reveals: [secrets view|decrypt]}
helmfile|argocd|flux|eksctl|istioctl|kapp|nomad|skaffold:
  area: cluster
  destroys: {cluster: [sync --prune, stop -purge]}
  spares: [terminate-op]
  reveals: [admin initial-password, generate-token]
terraform|tofu|terragrunt:
  destroys:
    infrastructure: [destroy, apply -destroy|--destroy|-replace, state rm, state push -force, workspace delete]
  reveals: [output SECRET]
  settings: [state pull, output -json $, show -json $]
pulumi: {area: infrastructure, destroys: {infrastructure: [^ down|dn]}, spares: [^ config], reveals: [env open]}
cdk|sam|serverless|sls|sst|copilot|eb|amplify|doctl|openstack|oci: {area: infrastructure, spares: [auth]}
azd: {destroys: {infrastructure: [^ down]}, settings: [env get-values]}
aws:
  area: infrastructure
  groups: ["*"]
  destroys:
    sync: [s3 sync * s3://* --delete]
    secret: [schedule-key-deletion]
    dns: ['change-resource-record-sets --change-batch=*delete*']
    other: [close-account]
  spares: [s3 sync, delete-message|delete-tags|remove-tags*, revoke-security-group-*, deregister-targets|deregister-task-definition, ^ configure]
  reveals: [batch-get-secret-value, configure export-credentials, configure get SECRET, sts assume-role*, create-access-key,
    kms decrypt, generate-db-auth-token, get-password-data, get-role-credentials]
  settings: [get-function-configuration $ --query=*environment*]
gcloud:
  area: infrastructure
  groups: [run, deploy]
  destroys: {sync: [rsync * gs://* --delete-unmatched-destination-objects], database: [backups restore]}
  spares: [storage rsync, ^ auth|components, remove-iam-policy-binding|remove-labels|remove-tags|remove-metadata]
  reveals: [versions access, get-key-string]
az:
  area: infrastructure
  groups: [search]
  destroys: {infrastructure: [deployment * create --mode=complete], sync: [blob sync]}
  spares: [^ account]
  reveals: [keys|credential list, admin-key show, list-keys|show-connection-string|list-publishing-*|create-for-rbac, credential reset]
  settings: [appsettings list]
  requests: [^ rest]
heroku:
  area: hosting
  destroys: {database: [pg:backups:restore|pg:copy|pg:push], secret: [config:unset]}
  spares: [buildpacks:*|builds:cache:purge|repo:*]
  reveals: [config:get SECRET, pg:credentials:url|redis:credentials|authorizations:create]
  settings: [^ config $]
fly|flyctl: {area: hosting, destroys: {secret: [secrets unset], ci: [destroy-pipeline|destroy-team|dp]}, reveals: [tokens create]}
vercel|netlify|ntl|render|dokku|kamal: {area: hosting, spares: [^ logout|unlink|prune], reveals: [env:get SECRET], settings: [env:list --plain|--json]}
netlify|ntl: {destroys: {secret: [env:unset]}}
railway: {area: hosting, destroys: {hosting: [^ down]}, settings: [^ variables|variable $, variable|variables list], hides: [--set]}
wrangler: {area: hosting, groups: [pages], dry_run: [--local]}
firebase: {area: hosting, destroys: {hosting: [hosting:disable]}, reveals: [functions:secrets:access|functions:config:get|login:ci]}
supabase: {area: hosting, destroys: {volume: [stop --no-backup], database: [storage rm, migration down]}, reveals: [projects api-keys]}
kubeadm|talosctl|k0s|k0sctl|microk8s|rke: {destroys: {cluster: [^ reset|remove]}}
virsh|vboxmanage: {destroys: {volume: [undefine|unregistervm|vol-delete|vol-wipe|pool-delete, closemedium --delete]}}
ddev|lando: {destroys: {database: [^ delete|destroy|import-db|db-import, stop --remove-data|-r]}}
