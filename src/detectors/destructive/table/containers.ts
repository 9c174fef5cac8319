import type { LossKind } from "../row.js";

const COMPOSE_PROJECT = "-p --project-name -f --file COMPOSE_PROJECT_NAME COMPOSE_FILE";
/** Deleting a definition deletes every object of its type. */
const HOLDS_DATA = `{ns,namespace,namespaces,project,projects} | {pv,pvc,pvcs,persistentvolume,persistentvolumes} |
  persistentvolumeclaim{,s} | {crd,crds,customresourcedefinition,customresourcedefinitions} | volumesnapshot{,s}`;
/** `pvc`, `pvc/data` and `pod,pvc`. */
const ANY_SPELLING = HOLDS_DATA.split("|").flatMap((names) =>
  ["", "*,"].flatMap((before) => ["", "[/,.]*"].map((after) => before + names.trim() + after)),
);

export const KUBERNETES: LossKind = {
  id: "kubernetes_delete",
  why: "It deletes a namespace, a persistent volume or a whole application from a cluster.",
  rows: [
    {
      programs: "kubectl oc k kubecolor",
      destroys: [
        `delete ${ANY_SPELLING.join("|")}`,
        "delete ... namespace/*|ns/*|pv/*|pvc/*",
        "delete --all|-A|--all-namespaces !{po,pod,pods,job,jobs,events}",
        "delete ... *namespace*.y{a,}ml|*pvc*.y{a,}ml|*volume*.y{a,}ml -f|--filename",
        "delete -f|--filename !*.{yaml,yml,json}",
        "delete -k|--kustomize",
      ],
      match: [
        "kubectl --context live -n shop delete pod,pvc -l app=db",
        "kubectl delete deploy --all",
        "oc delete -k .",
      ],
      pass: ["kubectl delete pods --all", "kubectl delete ns shop --dry-run=server", "kubectl delete -f job.yaml"],
    },
    {
      programs: "helm helmfile argocd flux skaffold",
      destroys: ["uninstall|un|del|delete|destroy", "app|appset delete"],
      unless: "--cascade=false",
      match: ["helm -n shop uninstall db", "argocd app delete shop"],
      pass: ["helm uninstall db --dry-run", "helm repo remove stable", "helm plugin uninstall diff"],
    },
    {
      programs: "kubeadm talosctl",
      destroys: ["reset"],
      match: ["sudo kubeadm reset -f"],
      pass: ["kubeadm token list"],
    },
  ],
};

export const CONTAINERS: LossKind = {
  id: "container_volume_delete",
  why: "It deletes container volumes, which is where databases in containers keep their data.",
  rows: [
    {
      programs: "docker podman nerdctl finch",
      destroys: ["volume rm|remove|prune", "system prune --volumes", "system reset", "machine rm|reset"],
      match: ["docker volume rm shop_db", "docker --context live system prune --volumes"],
      pass: ["docker system prune -af", "docker rm -fv web", "docker run --rm -v data:/data alpine ls /data"],
    },
    {
      programs: "docker podman nerdctl finch",
      destroys: ["compose down -v|--volumes|--volume"],
      chosenBy: COMPOSE_PROJECT,
      match: ["docker compose -f compose.yaml down --remove-orphans -v"],
      pass: ["docker compose down --rmi local", "docker compose -p shop-test down -v"],
    },
    {
      programs: "docker-compose podman-compose sail",
      destroys: ["down -v|--volumes|--volume"],
      chosenBy: COMPOSE_PROJECT,
      match: ["docker-compose down --volumes"],
      pass: ["docker-compose -f compose.test.yaml down -v"],
    },
    {
      programs: "colima lando ddev orb orbctl rdctl",
      destroys: ["destroy|reset|factory-reset|delete !images", "stop|rm|remove --remove-data|-R"],
      match: ["colima delete -f", "lando destroy -y", "ddev rm -RO"],
      pass: ["colima stop", "ddev stop"],
    },
  ],
};
