package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func importCommand(s *session) *cobra.Command {
	var request api.ImportRequest
	var watch bool
	command := s.command("import SOURCE", "Import a folder of Markdown, a FileVault package, Sling JSON or asset files", `
		wftui import site.zip --dry-run
		wftui import my-blog/ --to /content/blog --watch
		wftui import page.json --to /content/site/en/news
		wftui import photos/ --to /content/dam/site
		ssh -p 2222 localhost import - --name logo.png --to /content/dam/site < logo.png`,
		func(args []string) error {
			request.NoWait = s.NoWait
			if watch {
				return s.watchFolder(args[0], request)
			}
			result, err := s.importConfirmed(args[0], request)
			if err != nil {
				return err
			}
			return s.showImport(result, request)
		})
	flags := command.Flags()
	flags.StringVar(&request.To, "to", "", "the `PATH` that the JSON's root or the folder becomes")
	flags.StringVar(&request.Name, "name", "", "the file's `NAME`, when it comes from standard input")
	flags.BoolVar(&request.DryRun, "dry-run", false, "say what would change or be overwritten, and what AEM's workflows need")
	flags.BoolVar(&request.NoLaunchers, "no-launchers", false, "start no workflows for what is imported")
	flags.BoolVar(&request.Prune, "prune", false, "remove the pages and assets whose files have gone from a folder of Markdown or a package")
	flags.BoolVar(&request.Overwrite, "overwrite", false, "replace edits made in the workspace even where the files have not changed")
	flags.BoolVar(&request.ReplaceAssets, "replace-assets", false, "replace processed assets even if the package has not changed them")
	flags.BoolVar(&watch, "watch", false, "import the folder again whenever it changes, until interrupted")
	return command
}

func (s *session) showImport(result api.ImportResult, request api.ImportRequest) error {
	s.warn(result.Warnings)
	return show(s, result, func(r api.ImportResult) { s.describeImport(r, request.DryRun) })
}

func (s *session) importSource(source string, request api.ImportRequest) (api.ImportResult, error) {
	if s.isFolder(source) {
		return s.importFolder(source, request, nil)
	}
	file, err := s.open(source)
	if err != nil {
		return api.ImportResult{}, err
	}
	defer file.Close()
	request.Name = cmp.Or(request.Name, source)
	return api.Import.Upload(s.ctx, s, request, file)
}

func (s *session) describeImport(result api.ImportResult, dryRun bool) {
	defer s.listFiles("resubmitted", result.Resubmitted)
	verb := "Imported"
	if dryRun {
		verb = "Would import"
	}
	if result.Files != nil && len(result.Files.Gone) > 0 || result.Changes != nil && len(result.Changes.Gone) > 0 {
		defer s.remark("what has gone from the source stays in the workspace; --prune removes it")
	}
	if result.Files != nil {
		s.describeFiles(verb, result)
		s.remarkOnEdits(result.Edited, "file")
		return
	}
	s.describeWorkflows(result.Workflows)
	s.listFiles("kept", result.Kept)
	changes := s.describeChanges(result.Changes)
	counted := func(n int, noun string) string { return when(n > 0, text.Count(n, noun)) }
	s.say("%s %s%s%s%s.", verb, phrase(", ", text.Count(result.Nodes, "node"),
		counted(result.Pages, "page"), counted(result.Assets, "asset"),
		counted(result.Models, "model"), counted(result.Launchers, "launcher")),
		labelled(" under ", result.Path), labelled("; kept ", counted(len(result.Kept), "asset")), labelled("; ", changes))
	s.remarkOnEdits(result.Edited, "page")
	if result.Changes != nil && len(result.Changes.LeftDeleted) > 0 {
		s.remark("what was deleted in the workspace stays deleted until AEM changes it; --overwrite brings it back")
	}
	if len(result.Kept) > 0 {
		s.remark("a processed asset stays as it is, with any edits, until the package changes it; --replace-assets replaces it")
	}
}

func (s *session) remarkOnEdits(edited int, noun string) {
	if edited > 0 {
		s.remark("edits made in the workspace stay on " + text.Count(edited, noun) + "; --overwrite replaces them")
	}
}

// describeChanges lists what a package or JSON changes, and returns the counts unless all of it is new.
func (s *session) describeChanges(changes *api.ImportedChanges) string {
	if changes == nil || len(changes.Changed)+len(changes.Removed)+len(changes.Gone)+len(changes.LeftDeleted)+changes.Unchanged == 0 {
		return ""
	}
	var moves []string
	for _, move := range changes.Moved {
		moves = append(moves, move.From+" is merged at "+move.To)
	}
	s.listFiles("moved", moves)
	s.listFiles("deleted", changes.LeftDeleted)
	s.listSome("added", changes.SomeAdded, changes.Added)
	counts := s.listDifferences(changes.Added, changes.Changed, changes.Removed, changes.Gone, changes.Unchanged)
	return phrase(", ", counts, when(len(changes.LeftDeleted) > 0, text.Number(len(changes.LeftDeleted))+" left deleted"))
}
