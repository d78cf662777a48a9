version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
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
    exhaustive:
      default-signifies-exhaustive: true
      # Libraries' enumerations, of which a switch needs only a few.
      ignore-enum-types: ^reflect\.Kind$|/jsontext\.Kind$|/html\.TokenType$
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
