package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/cmd/wftui/internal/cli/scaffold"
	"github.com/wftui/wftui/core/fault"
)

func pluginNew(s *session) *cobra.Command {
	var languageName string
	command := s.command("new DIR", "Write a plugin with a step, a chooser, their tests and the SDK", `
		wftui plugin new acme
		wftui plugin new acme --lang python`,
		func(args []string) error {
			language, err := scaffold.ParseLanguage(languageName)
			if err != nil {
				return err
			}
			dir, err := s.pluginFolder(args[0])
			if err != nil {
				return err
			}
			plugin, err := scaffold.Write(dir, language)
			if err != nil {
				return err
			}
			return show(s, plugin, func(p scaffold.Plugin) {
				s.say("Wrote the plugin %s to %s: %s.", p.Name, p.Dir, commas(p.Files))
				s.notice("Next, in that folder:\n  %s\n  wftui model sync model.yaml", nextSteps(p))
			})
		})
	flags := command.Flags()
	flags.StringVar(&languageName, "lang", string(scaffold.Go), "the plugin's language: `go|python|node`")
	flags.String("sdk", "", "ignored, since the SDK comes with this program")
	_ = flags.MarkHidden("sdk") // it was just declared
	return command
}

func nextSteps(plugin scaffold.Plugin) string {
	switch plugin.Language {
	case scaffold.Python:
		return "python3 -m unittest\n  wftui plugin install ."
	case scaffold.Node:
		return "node --test\n  wftui plugin install ."
	default:
		return "go test && go build\n  wftui plugin install ./" + plugin.Name
	}
}

func pluginUpdateSDK(s *session) *cobra.Command {
	return s.command("update-sdk [DIR]", "Replace the SDK in a plugin's folder with this program's", `
		wftui plugin update-sdk
		wftui plugin update-sdk acme`,
		func(args []string) error {
			dir, err := s.pluginFolder(append(args, ".")[0])
			if err != nil {
				return err
			}
			plugin, err := scaffold.UpdateSDK(dir)
			if err != nil {
				return err
			}
			return show(s, plugin, func(p scaffold.Plugin) { s.say("Updated %s in %s.", commas(p.Files), p.Dir) })
		})
}

func (s *session) pluginFolder(name string) (string, error) {
	if s.env.Files == nil {
		return "", fault.Denied.New("this command writes files, so run it on your own machine, not over SSH")
	}
	return s.env.Files.Abs(name)
}
