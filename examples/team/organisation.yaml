# A floor for every user of a machine. An administrator installs it as /etc/agent-guard/policy.yaml.
# To try it, set AGENT_GUARD_FLOOR to this file's path.
mode: enforce
actions:
  secret_in_args: block
  taint_leak: block
policy:
  hosts:
    deny: ["*.paste.example"]
