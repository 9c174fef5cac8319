# The policy of everyone who works in this repository. See docs/teams.md.
policy:
  paths:
    deny: [./customer-data]
  commands:
    deny: ["^npm publish"]
  tools:
    # A looping agent cannot flood the channel.
    - { tool: "slack__*", max_calls: 20, per_seconds: 600, action: block }
    # Once the agent has read what a stranger may have written, a person sees whatever it sends.
    - tool: "{mail,slack}__*"
      after: ["web__*", "tracker__*", "*__*Web{Fetch,Search}", "*__fetch_web*"]
      action: ask

patterns:
  secrets:
    - { id: acme_key, regex: "acme_[0-9a-f]{32}" }

# This loosens, so it applies for each person once they have run agent-guard approve.
exceptions:
  - { detection: path_denied, when: ./test/fixtures/id_rsa, action: allow }
