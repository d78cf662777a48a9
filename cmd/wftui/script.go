package main

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/plugins/script"
)

const scriptCommandName = "serve-script"

// scriptCommand makes the binary its own adapter for script plugins.
func scriptCommand() *cobra.Command {
	return &cobra.Command{Use: scriptCommandName + " DIR", Hidden: true, Args: cobra.ExactArgs(1), Run: func(_ *cobra.Command, args []string) { script.Serve(args[0]) }}
}
