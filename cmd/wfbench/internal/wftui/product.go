// Package wftui drives the real binary as its users do: by commands, through its socket and over SSH.
// It imports nothing of the product, and changes none of its settings.
package wftui

import (
	"context"
	"path/filepath"

	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

// Product is a checkout that has been built.
type Product struct {
	Source string
	// Plugin is a program that serves the step plugin-noop.
	Plugin string
	// ExamplePlugin is the one that serves auto-tag.
	ExamplePlugin string

	binary string
	dir    string
	sites  map[int]string // stores that hold nothing but so many pages
}

// Build builds a checkout into a sandbox, which also keeps the sites that were imported. A binary,
// if one is named, stands in for the checkout's wftui.
func Build(ctx context.Context, box *sandbox.Sandbox, source, binary string) (_ *Product, err error) {
	build := []string{"CGO_ENABLED=0", "go", "build", "-o", box.Dir, "./plugins/internal/benchplugin", "./cmd/wfplugin-example"}
	if binary == "" {
		build = append(build, "./cmd/wftui")
		binary = filepath.Join(box.Dir, "wftui")
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	_, err = sandbox.Run(ctx, source, "env", build...)
	return &Product{
		Source: source, Plugin: filepath.Join(box.Dir, "benchplugin"), ExamplePlugin: filepath.Join(box.Dir, "wfplugin-example"),
		binary: binary, dir: box.Dir, sites: map[int]string{},
	}, err
}
