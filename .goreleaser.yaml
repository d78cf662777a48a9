# "goreleaser release" builds the archives of a tagged commit; with --snapshot, those of any other.
# Go stamps the tag into the binary, which is what --version prints.
version: 2
project_name: wftui

builds:
  - &program
    id: wftui
    main: ./cmd/wftui
    binary: wftui
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: wfplugin-example
    main: ./cmd/wfplugin-example
    binary: wfplugin-example

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [README.md, CHANGELOG.md, docs/*, fixtures/examples/*, plugins/contract/plugin.proto, plugins/example/example.go, plugins/example/watermark.go]

changelog:
  disable: true # CHANGELOG.md is written for users
