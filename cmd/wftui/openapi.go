package main

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api/openapi"
)

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use:     "openapi",
		Short:   "Print the OpenAPI description of the HTTP interface",
		Example: "  wftui openapi > wftui.openapi.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			description, err := openapi.Describe(version())
			if err == nil {
				_, err = command.OutOrStdout().Write(description)
			}
			return err
		},
	}
}
