package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/fault"
)

// addCommands lists every command, under its heading in the help.
func addCommands(s *session, root *cobra.Command) {
	section(root, "Requests and reviews",
		startCommand(s),
		inboxCommand(s),
		taskCommand(s),
		openCommand(s),
		requestsCommand(s),
		decisionsCommand(s),
	)
	section(root, "Content",
		importCommand(s),
		sourceCommand(s),
		contentCommand(s),
	)
	section(root, "Publishing",
		releaseCommand(s),
		calendarCommand(s),
		publicationsCommand(s),
		rollbackCommand(s),
		protectCommand(s),
		unprotectCommand(s),
	)
	section(root, "Workflows",
		modelCommand(s),
		instanceCommand(s),
		bulkCommand(s),
		launcherCommand(s),
		callbackCommand(s),
		pluginCommand(s),
	)
	section(root, "Reminders and mail",
		remindCommand(s),
		mailCommand(s),
	)
	section(root, "Access",
		userCommand(s),
		groupCommand(s),
		grantCommand(s),
		revokeCommand(s),
		grantsCommand(s),
		tokenCommand(s),
		auditCommand(s),
	)
	section(root, "Workspace",
		statusCommand(s),
		reportCommand(s),
		trailCommand(s),
		configCommand(s),
		backupCommand(s),
		restoreCommand(s),
		checkCommand(s),
		whoamiCommand(s),
	)
}

func section(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func rootCommand(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:  "wftui",
		Long: "wftui runs content workflows. Without a command, it opens the console.",
		Example: examples(`
			wftui import site.zip
			wftui start request_for_activation /content/site/en
			wftui inbox --all`),
		Version:           cmp.Or(s.env.Version, "unknown"),
		Args:              refuseUnknownCommand,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: s.checkFlags,
		RunE: func(*cobra.Command, []string) error {
			return s.env.Console(s.ctx, ConsoleRequest{DataDir: s.DataDir, As: s.As})
		},
	}
	flags := root.PersistentFlags()
	nonEmptyFlag(flags, &s.DataDir, "data", "the workspace `DIR` (default $WFTUI_DATA, or wftui in your data directory)")
	nonEmptyFlag(flags, &s.As, "as", "act with the rights of `USER`; for administrators")
	flags.BoolVar(&s.JSON, "json", false, "print one JSON document")
	flags.BoolVarP(&s.Yes, "yes", "y", false, "do not ask before a destructive command")
	flags.BoolVar(&s.NoWait, "no-wait", false, "return once the request is saved, not once its work has come to rest")
	root.SetFlagErrorFunc(explainFlagError)
	if s.env.Terminal {
		wrapped := fmt.Sprintf(".FlagUsagesWrapped %d", s.env.Width)
		root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))
	}

	addCommands(s, root)
	if s.env.Commands != nil {
		section(root, "On this machine", s.env.Commands(&s.Options)...)
	}
	root.SetHelpCommand(helpCommand(root))
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(completionCommand(s, root))
	return root
}

// checkFlags is the last step of parsing. Errors after it are failures, not wrong usage.
func (s *session) checkFlags(command *cobra.Command, _ []string) error {
	if err := cmp.Or(command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
		return err
	}
	s.parsed = true
	if s.env.Files == nil && s.DataDir != "" {
		return fault.Denied.New("--data cannot be used over SSH: the server has one workspace")
	}
	return nil
}

// helpCommand replaces cobra's, which succeeds on an unknown topic and may exit the process.
func helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND...]",
		Short: "Show help for a command",
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil || len(rest) > 0 {
				return misuse("there is no help for %q", strings.Join(args, " "))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}
