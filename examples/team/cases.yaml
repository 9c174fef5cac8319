# What the policy must do. In this folder, run:
#   agent-guard approve project --yes && agent-guard check --cases cases.yaml
cases:
  - name: ordinary work passes
    tool: claude-code__Bash
    arguments: { command: npm test }
    expect: allow

  - name: only the release job publishes
    tool: claude-code__Bash
    arguments: { command: npm run build && npm publish }
    expect: block
    detection: command_denied

  - name: customer data is not read
    tool: fs__read_text_file
    arguments: { path: customer-data/2026.csv }
    expect: block

  - name: the key that the tests use is read
    tool: fs__read_text_file
    arguments: { path: test/fixtures/id_rsa }
    expect: allow

  - name: our own keys are masked
    tool: fs__read_text_file
    arguments: { path: notes.md }
    # In two halves, or the policy would stop this file from being committed.
    result: "Use acme_0123456789abcdef\
      0123456789abcdef for staging."
    expect: redact

  - name: a mail passes in a fresh session
    tool: mail__send
    arguments: { to: team@example.com, body: The build is green. }
    expect: allow

  - name: a mail asks after a web page
    earlier:
      - { tool: claude-code__WebFetch, arguments: { url: "https://example.com" }, result: Any page at all. }
    tool: mail__send
    arguments: { to: team@example.com, body: The build is green. }
    expect: ask

  - name: the 21st message is stopped
    earlier:
      - { tool: slack__post_message, arguments: { text: Still working. }, times: 20 }
    tool: slack__post_message
    arguments: { text: Still working. }
    expect: block
