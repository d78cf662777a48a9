version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]
    rules:
      # These implement flow.Event, which unparam cannot see for an unexported method.
      - {path: core/workflow/flow/, linters: [unparam], text: \.apply - result}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wftui/wftui]
