package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func contentSet(s *session) *cobra.Command {
	return s.command("set PATH k=v...", "Set a node's properties; k:=null removes one", `
		wftui content set /content/site/en/jcr:content jcr:title=News
		wftui content set /content/site/en/jcr:content cq:tags:='["a","b"]' draft:=null`,
		func(args []string) error {
			properties, err := parseAssignments(args[1:])
			if err != nil {
				return err
			}
			node, err := api.SetProperties.Call(s.ctx, s, api.SetRequest{Path: args[0], Properties: properties, NoWait: s.NoWait})
			if err != nil {
				return err
			}
			s.warn(node.Warnings)
			if node.Type == "cq:Page" {
				s.notice("hint: this changed the cq:Page node itself; a page's title and other properties live on %s/jcr:content", node.Path)
			}
			return show(s, node, func(node api.Node) { s.say("Changed %s%s.", node.Path, labelled(", now at revision ", node.Revision)) })
		})
}

func contentAdd(s *session) *cobra.Command {
	var nodeType, file string
	command := s.command("add PATH [k=v...]", "Create a node, and any missing ancestors", `
		wftui content add /content/site/en/news --type cq:Page jcr:title=News
		wftui content add /content/dam/site/logo.png --file logo.png`,
		func(args []string) error {
			properties, err := parseAssignments(args[1:])
			if err != nil {
				return err
			}
			var upload io.ReadCloser
			if file != "" {
				if upload, err = s.open(file); err != nil {
					return err
				}
				defer upload.Close()
			}
			request := api.AddRequest{Path: args[0], Type: nodeType, Properties: properties, File: file != "", NoWait: s.NoWait}
			node, err := api.AddNode.Upload(s.ctx, s, request, upload)
			if err != nil {
				return err
			}
			s.warn(node.Warnings)
			return show(s, node, func(node api.Node) { s.say("Added %s (%s).", node.Path, node.Type) })
		})
	command.Flags().StringVar(&nodeType, "type", "", "its node `TYPE`, such as cq:Page (default nt:unstructured)")
	nonEmptyFlag(command.Flags(), &file, "file", "make it a file with the bytes of `FILE`; under /content/dam, an asset")
	return command
}

func contentMove(s *session) *cobra.Command {
	var before string
	var relink bool
	var releaseName string
	command := s.command("mv PATH NEW-PATH", "Move, rename or reorder a node; its instances follow it", `
		wftui content mv /content/site/en/news /content/site/en/press
		wftui content mv /content/site/en/press /content/site/en/press --before about`,
		func(args []string) error {
			request := api.MoveRequest{Path: args[0], To: args[1], Before: before, NoWait: s.NoWait, ForRelease: relink || releaseName != ""}
			node, err := api.MoveNode.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			if request.ForRelease {
				s.notice("Moved %s to %s.", args[0], node.Path)
				return s.relink(api.RelinkRequest{From: args[0], To: node.Path, Release: releaseName})
			}
			s.warn(node.Warnings)
			return show(s, node, func(node api.Node) { s.say("Moved %s to %s%s.", args[0], node.Path, labelled(", before ", before)) })
		})
	command.Flags().BoolVar(&relink, "relink", false, "also rewrite the references to it, as 'content relink' does")
	relinkReleaseFlag(command, &releaseName)
	command.Flags().StringVar(&before, "before", "", "place it ahead of the sibling with this `NAME`")
	return command
}

func contentRemove(s *session) *cobra.Command {
	return s.command("rm PATH", "Delete a node and its descendants", `
		wftui content rm /content/site/en/news`,
		func(args []string) error {
			if !s.Yes {
				plan, err := api.RemoveNode.Call(s.ctx, s, api.RemoveRequest{Path: args[0], DryRun: true})
				if err != nil {
					return err
				}
				aborted := when(plan.Aborted > 0, " and abort "+text.Count(plan.Aborted, "instance"))
				if err := s.confirm("delete %s (%s)%s", plan.Path, text.Count(plan.Nodes, "node"), aborted); err != nil {
					return err
				}
			}
			removal, err := api.RemoveNode.Call(s.ctx, s, api.RemoveRequest{Path: args[0], NoWait: s.NoWait})
			if err != nil {
				return err
			}
			s.warn(removal.Warnings)
			return show(s, removal, s.describeRemoval)
		})
}

func (s *session) describeRemoval(removal api.Removal) {
	s.say("Deleted %s (%s)%s.", removal.Path, text.Count(removal.Nodes, "node"),
		when(removal.Aborted > 0, " and aborted "+text.Count(removal.Aborted, "instance")))
	s.notice("'wftui content restore %s' brings it back.", removal.Path)
	if removal.Published > 0 {
		s.notice("Still live: %s. To take that down, run 'wftui start request_for_withdrawal %s'.",
			text.Count(removal.Published, "document"), removal.Path)
	}
}
