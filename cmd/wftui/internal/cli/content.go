package cli

import (
	"io"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func contentCommand(s *session) *cobra.Command {
	return noun("content", "Read and change pages, assets and other nodes",
		contentGet(s),
		contentList(s),
		contentQuery(s),
		contentCat(s),
		contentSet(s),
		contentAdd(s),
		contentMove(s),
		contentReferences(s),
		contentRelink(s),
		contentRemove(s),
		contentDiff(s),
		contentVersions(s),
		contentDeleted(s),
		contentRestore(s),
		contentErase(s),
		contentExport(s),
		contentXLIFF(s),
	)
}

func contentGet(s *session) *cobra.Command {
	var request api.NodeRequest
	command := s.command("get PATH", "Show one node", `
		wftui content get /content/site/en/jcr:content
		wftui content get /content/site/en --published --json`,
		func(args []string) error {
			request.Path = args[0]
			return report(s, api.GetNode, request, s.describeNode)
		})
	command.Flags().BoolVar(&request.Published, "published", false, "show it as it was last published")
	nonEmptyFlag(command.Flags(), &request.Revision, "revision", "show it as it was in a `REVISION`")
	return command
}

func (s *session) describeNode(node api.Node) {
	s.facts([]fact{
		{"Path", node.Path},
		{"Type", node.Type},
		{"ID", node.ID},
		{"Revision", node.Revision},
		{"Published", node.PublishedRevision},
	})
	s.values("Properties", node.Properties)
	part(s, "Children", node.Children, func(name string) []string { return []string{name} })
	if node.MoreChildren {
		s.notice("It has more children; 'wftui content ls' lists them all.")
	}
}

func contentList(s *session) *cobra.Command {
	return listCommand(s, "ls [PATH]", "List a node's children, in order", `
		wftui content ls /content/site`,
		listing[api.Entry]{
			empty:   "It has no children.",
			columns: []string{"NAME", "TYPE", "PUBLISHED", "TITLE"},
			row:     func(e api.Entry) []string { return []string{e.Name, e.Type, when(e.Published, "yes"), e.Title} },
			page: func(args []string, paging api.Paging) (api.Page[api.Entry], error) {
				request := api.ListChildrenRequest{Path: "/", Paging: paging}
				if len(args) > 0 {
					request.Path = args[0]
				}
				return api.ListChildren.Call(s.ctx, s, request)
			},
		})
}

func contentCat(s *session) *cobra.Command {
	var request api.NodeRequest
	command := s.command("cat PATH", "Print the bytes of a file or an asset", `
		wftui content cat /content/dam/site/logo.png > logo.png
		wftui content cat /content/dam/site/logo.png --revision REVISION > earlier.png`,
		func(args []string) error {
			request.Path = args[0]
			return s.pour(func(out io.Writer) error { return api.ReadFile.Download(s.ctx, s, request, out) })
		})
	command.Flags().BoolVar(&request.Published, "published", false, "print it as it was last published")
	nonEmptyFlag(command.Flags(), &request.Revision, "revision", "print it as it was in a kept `REVISION`")
	return command
}

func contentDiff(s *session) *cobra.Command {
	var request api.DiffRequest
	command := s.command("diff PATH", "Show what has changed since a page or asset was published", `
		wftui content diff /content/site/en
		wftui content diff /content/site/en --from REVISION`,
		func(args []string) error {
			request.Path = args[0]
			return report(s, api.DiffContent, request, s.describeDiff)
		})
	command.Flags().StringVar(&request.From, "from", "", "the earlier `REVISION` (default the published one)")
	command.Flags().StringVar(&request.To, "to", "", "the later `REVISION` (default the present one)")
	return command
}

func (s *session) describeDiff(diff api.Diff) {
	switch {
	case diff.From == "":
		s.say("%s is not published; revision %s is all new.", diff.Path, diff.To)
	case len(diff.Differences) == 0:
		s.say("%s has not changed since revision %s.", diff.Path, diff.From+labelled(", which is live at ", diff.OldAddress))
	default:
		s.say("%s, from revision %s%s to %s", diff.Path, diff.From, labelled(" at ", diff.OldAddress), diff.To)
	}
	s.differences("Changes", diff.Differences)
}

// exported is what --json prints once a file has been written.
type exported struct {
	File string `json:"file"`
}

func contentExport(s *session) *cobra.Command {
	var format api.ExportFormat
	var revision string
	command := s.command("export PATH [FILE]", "Export a node and its descendants", `
		wftui content export /content/site site.zip
		wftui content export /content/site/en > en.json`,
		func(args []string) error {
			request, file := api.ExportRequest{Path: args[0], Format: format, Revision: revision}, optional(args, 1)
			if format == "" && strings.EqualFold(path.Ext(file), ".zip") {
				request.Format = api.ExportPackage
			}
			if request.Format == api.ExportPackage && isStandardOutput(file) && s.env.Terminal {
				return misuse("a zip cannot be shown on a terminal; name a FILE, or redirect the output")
			}
			err := s.save(file, 0o666, func(out io.Writer) error { return api.ExportContent.Download(s.ctx, s, request, out) })
			if err != nil || isStandardOutput(file) {
				return err
			}
			return show(s, exported{file}, func(exported) { s.say("Exported %s to %s.", request.Path, file) })
		})
	nonEmptyFlag(command.Flags(), &revision, "revision", "export a page or an asset as it was in a `REVISION`")
	choiceFlag(command, &format, "format", "Sling JSON without binaries, or a FileVault package (default by FILE's name, else json)",
		api.ExportJSON, api.ExportPackage)
	return command
}
