# yaml-language-server: $schema=./agent-guard.schema.json
#
# Copy this file to agent-guard.yaml and list your servers, if you have any. Every other
# value below is the default. Edits apply to a running guard, except those to `servers` and `audit`.
# `agent-guard check` validates the file. docs/configuration.md explains every key.

servers:
  - name: fs # its tools become fs__read_text_file and so on
    command: ["npx", "-y", "@modelcontextprotocol/server-filesystem", "/path/to/project"]
    # env: { TOKEN: "${FS_TOKEN}" }   # ${VAR} and ${VAR:-default} work in every launch field
    # cwd: ./project                  # relative to this file
    # tools: { exclude: ["move_*"] }  # or include. Hidden tools cannot be called
    # prefix: true                    # false exposes the server's own names
    # roots: false                    # true relays the client's roots, which can widen the server's reach
  # - name: tracker
  #   url: https://mcp.example.com/mcp
  #   headers: { Authorization: "Bearer ${TRACKER_TOKEN}" }

mode: enforce # audit-only records what would be stopped, and lets it pass

# block, ask, warn, allow, or redact where there is text to mask
actions:
  dangerous_command: block # rm -rf, curl | sh, DROP TABLE, DELETE without WHERE
  # destructive_action: ask # destroys data beyond recovery; written out, it waits for `agent-guard approve` where the client cannot ask
  secret_in_args: block # a key or token in a call
  path_traversal: warn
  sql_injection: warn
  taint_leak: block # a value from a sensitive source on its way to a sink
  taint_unknown: warn # a call to a sink after remembered values had to be dropped
  secret_in_output: redact # the model sees a placeholder, and writing it back restores the key
  prompt_injection_marker: warn # block withholds the whole result
  path_denied: block
  command_denied: block
  host_denied: block
  sampling_leak: block # a server sends a secret through the model
  elicitation_phishing: block # a server asks you for a credential
  tool_poisoning: block # instructions hidden in a tool's definition
  tool_changed: warn # block hides a changed tool until `agent-guard approve`
  scan_incomplete: warn
  stale_placeholder: block

# The first entry that matches decides. `agent-guard tail` prints the line that would allow a blocked call.
exceptions:
  # - { tool: "shell__*", detection: dangerous_command, when: "rm -rf node_modules", action: allow }

policy:
  tools: # the first entry that matches a call decides
    # - { tool: "platform__delete_*", action: block }
    # - { tool: "git__git_push", arguments: { branch: main }, action: ask }
    # - { tool: "mail__*", after: "web__*", action: ask }
    # - { tool: "slack__*", max_calls: 20, per_seconds: 600, action: block }
  paths:
    deny: [] # on top of SSH private keys and cloud, GPG and registry credentials
    # allow: ["/path/to/project/**"]
  commands:
    deny: [] # regular expressions, such as "^terraform destroy"
  hosts:
    deny: []
    # allow: ["*.example.com"]

unclassified_arguments: allow # deny refuses a call with a string argument of unknown kind

patterns: # your own rules, beside the built-in ones
  secrets: [] # such as { id: acme_key, regex: "acme_[0-9a-f]{32}" }
  injection: []

taint:
  sensitive_sources: # distinctive values read from these are remembered
    files: [".env", ".env.*", "*secret*", "*credentials*", "id_rsa*"]
    db_tables: []
    uris: ["*.env", "*secret*", "*credential*", "*id_rsa*", "vault:*"]
    tools: []
  external_sinks: # and may not reach these, another host, or any tool that publishes
    tools: ["http__*", "email__*", "slack__*", "*send*", "*post*"]
  trusted_hosts: [] # such as "*.corp.example"; no sinks, and neither is loopback
  remember_days: 7 # how long a credential that was read is recognised; 0 is one session

limits:
  max_message_bytes: 67108864
  max_scan_bytes: 67108864
  max_taint_value_bytes: 512
  max_taint_entries: 10000
  ask_timeout_seconds: 50
  startup_timeout_seconds: 8
  max_tool_name_length: 46

audit:
  path: ~/.agent-guard/audit.log
  max_bytes: 52428800
  # keep_days: 365 # deletes older segments of the log; unset, nothing is ever deleted

kill_switch: false # true refuses every call; `agent-guard kill --config FILE` sets it
