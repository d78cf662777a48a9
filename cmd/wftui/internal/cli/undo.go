package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func bulkUndo(s *session) *cobra.Command {
	var request api.UndoRequest
	command := s.command("undo RUN", "Take back a run's edits and publications, keeping later edits", `
		wftui bulk undo RUN --dry-run
		wftui bulk undo RUN`,
		func(args []string) error {
			request.ID, request.NoWait = args[0], s.NoWait
			done, err := api.UndoRun.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			if err := show(s, done, func(done api.Undo) { s.describeUndo(done, request.DryRun) }); err != nil || done.Conflicts == 0 {
				return cmp.Or(err, done.Undelivered.Err())
			}
			return fmt.Errorf("%s in conflict", text.Count(done.Conflicts, "payload"))
		})
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "only say what would be undone")
	overrideFlag(command, &request.Override)
	return command
}

func (s *session) describeUndo(done api.Undo, dryRun bool) {
	switch {
	case done.Undone+done.Conflicts == 0:
		s.say("Run %s has left nothing to undo.", done.Undoes)
	case done.ID == "" && !dryRun:
		s.say("Run %s has left nothing more that can be undone.", done.Undoes)
	case done.Undone == 0 && dryRun:
		s.say("No payload of run %s can be undone in full.", done.Undoes)
	case done.Undone == 0:
		s.say("Undid no payload of run %s in full. Run %s has undone all that is not in conflict.", done.Undoes, done.ID)
	case dryRun:
		s.say("Would undo run %s on %s.", done.Undoes, text.Count(done.Undone, "payload"))
	default:
		s.say("Undid run %s on %s, as run %s.", done.Undoes, text.Count(done.Undone, "payload"), done.ID)
	}
	s.describeConflicts(done.Left, done.Conflicts)
	if done.ID != "" && done.Conflicts > len(done.Left) {
		s.notice("'wftui bulk payloads %s --status failed' lists every conflict.", done.ID)
	}
	if done.ID != "" && done.Undone > 0 {
		s.notice("'wftui bulk undo %s' takes this undo back.", done.ID)
	}
}

func rollbackCommand(s *session) *cobra.Command {
	var request api.RollbackRequest
	command := s.command("rollback PATH", "Put the previous publication of a page or asset back", `
		wftui rollback /content/site/en/news
		wftui rollback /content/site/en/news --to REVISION`,
		func(args []string) error {
			request.Path, request.NoWait = args[0], s.NoWait
			if err := s.confirmRollback(request); err != nil {
				return err
			}
			done, err := api.Rollback.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			return cmp.Or(show(s, done, func(done api.RolledBack) { s.describeRollback(done, request.DryRun) }), done.Undelivered.Err())
		})
	nonEmptyFlag(command.Flags(), &request.To, "to", "a `REVISION` that was live (default the one before the present)")
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "only show what would change in public")
	overrideFlag(command, &request.Override)
	return command
}

func (s *session) confirmRollback(request api.RollbackRequest) error {
	if s.Yes || request.DryRun {
		return nil
	}
	request.DryRun = true
	plan, err := api.Rollback.Call(s.ctx, s, request)
	if err != nil {
		return err
	}
	s.warnOfBreaks(plan.Breaks)
	return s.confirm("put %s back as it was published at %s (revision %s, %s)",
		plan.Path, moment(plan.Published), plan.Revision, text.Count(len(plan.Manifest), "path"))
}

func (s *session) describeRollback(done api.RolledBack, dryRun bool) {
	switch {
	case len(done.Manifest) == 0:
		s.say("Revision %s of %s is live already.", done.Revision, done.Path)
	case dryRun:
		s.say("Would roll %s back to revision %s, as published at %s.", done.Path, done.Revision, moment(done.Published))
	default:
		s.say("Rolled %s back to revision %s, as published at %s. Its draft has not changed.", done.Path, done.Revision, moment(done.Published))
	}
	if len(done.Manifest) > 1 || len(done.Manifest) == 1 && done.Manifest[0].Path != done.Path {
		part(s, "Manifest", done.Manifest, func(e api.ManifestEntry) []string { return []string{string(e.Action), e.Path} })
	}
	part(s, "Left out", done.LeftOut, omissionRow)
	if s.Yes || dryRun { // or else the question has named them
		s.warnOfBreaks(done.Breaks)
	}
	for _, entry := range done.Manifest {
		s.differences("What changes at "+entry.Path, entry.Changes)
	}
}

func (s *session) warnOfBreaks(breaks []api.Breakage) {
	const listed = 10
	for _, breakage := range breaks[:min(len(breaks), listed)] {
		s.notice("warning: %s", breakage.String())
	}
	if len(breaks) > listed {
		s.notice("warning: and more, which --json lists")
	}
}
