package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func releaseList(s *session) *cobra.Command {
	return listCommand(s, "list", "List releases, newest first", "wftui release list", listing[api.Release]{
		empty:   "There is no release. See 'wftui release create --help'.",
		columns: []string{"NAME", "STATE", "ENTRIES", "OWNER", "LIVE FROM", "UNTIL", "PROBLEM"},
		row: func(r api.Release) []string {
			return []string{
				r.Name, string(r.State), text.Number(r.Publishes + r.Withdraws), r.Owner,
				optionalMoment(cmp.Or(r.WentLive, r.At)), optionalMoment(cmp.Or(r.Finished, r.Until)), r.Problem,
			}
		},
		page: func(_ []string, paging api.Paging) (api.Page[api.Release], error) {
			return api.ListReleases.Call(s.ctx, s, api.ListReleasesRequest{Brief: !s.JSON, Paging: paging})
		},
	})
}

func releaseShow(s *session) *cobra.Command {
	return s.command("show RELEASE", "Show a release's entries, times and conflicts", "wftui release show spring", func(args []string) error {
		return report(s, api.ShowRelease, api.ReleaseRequest{Name: args[0]}, s.describeRelease)
	})
}

func (s *session) describeRelease(r api.Release) {
	s.facts([]fact{
		{"Release", r.Name},
		{"State", string(r.State)},
		{"Problem", r.Problem},
		{"Size", r.Size()},
		{"Owner", r.Owner},
		{"Instance", r.Instance + labelled(" of ", r.Model)},
		{"Approved by", commas(r.Approvers)},
		{"At", optionalMoment(r.At)},
		{"Until", optionalMoment(r.Until)},
		{"Went live", optionalMoment(r.WentLive)},
		{"Finished", optionalMoment(r.Finished)},
	})
	part(s, "Conflicts", r.Conflicts, func(c api.ReleaseConflict) []string { return []string{when(c.Blocks, "blocks it: ") + c.Text} })
	part(s, "Entries", r.Entries, func(e api.ManifestEntry) []string {
		return []string{string(e.Action), e.Path, phrase("; ", when(e.Viewed, "viewed"), e.Summary(), labelled("until ", optionalMoment(e.OffTime)))}
	})
	part(s, "Left out", r.LeftOut, omissionRow)
	part(s, "Left alone", r.LeftAlone, omissionRow)
	s.warnOfBreaks(r.Breaks)
}

func omissionRow(o api.Omission) []string { return []string{o.Path, o.Reason} }

func releaseDiff(s *session) *cobra.Command {
	return s.command("diff RELEASE PATH", "Show what one of a release's entries changes in public", "wftui release diff spring /content/site/en/news",
		func(args []string) error {
			return report(s, api.ShowReleaseEntry, api.ReleaseEntryRequest{Name: args[0], Path: args[1]}, func(entry api.ManifestEntry) {
				s.describeManifest(api.TaskDetail{Manifest: []api.ManifestEntry{entry}})
			})
		})
}

// reportRelease prints where a release stands after a command has changed it.
func (s *session) reportRelease(r api.Release, err error) error {
	if err != nil {
		return err
	}
	s.warnOfConflicts(r.ReleaseSummary)
	err = show(s, r, func(r api.Release) {
		s.say("%s", standingOf(r.ReleaseSummary))
		if r.State == api.ReleaseDraft {
			along := slices.DeleteFunc(r.Entries, func(e api.ManifestEntry) bool { return e.With == "" || e.Reason == "part" })
			part(s, "Goes along", along, func(e api.ManifestEntry) []string { return []string{string(e.Action), e.Path, e.Summary()} })
		}
		if r.State == api.ReleaseDraft || r.State == api.ReleaseLive {
			part(s, "Left out", r.LeftOut, omissionRow)
		}
		part(s, "Left alone", r.LeftAlone, omissionRow)
		s.warnOfBreaks(r.Breaks)
	})
	return cmp.Or(err, r.Undelivered.Err())
}

func (s *session) warnOfConflicts(r api.ReleaseSummary) {
	const listed = 10
	for _, conflict := range r.Conflicts[:min(len(r.Conflicts), listed)] {
		s.notice("warning: conflict: %s", conflict.Text)
	}
	if len(r.Conflicts) > listed {
		s.notice("warning: and %d more, which 'wftui release show' lists", len(r.Conflicts)-listed)
	}
}

// standingOf is one sentence on a release.
func standingOf(r api.ReleaseSummary) string {
	var times string
	switch r.State {
	case api.ReleaseInReview, api.ReleaseScheduled:
		times = labelled(", from ", optionalMoment(r.At)) + labelled(", until ", optionalMoment(r.Until))
	case api.ReleaseLive:
		times = labelled(", until ", optionalMoment(r.Until))
	case api.ReleaseEnded, api.ReleaseRolledBack, api.ReleaseCancelled:
		return fmt.Sprintf("The release %s is %s. It had %s.", r.Name, r.State, r.Size())
	case api.ReleaseDraft:
	}
	return fmt.Sprintf("The release %s is %s: %s%s.", r.Name, r.State, r.Size(), times)
}

// describeReleaseOf prints the release that a task is about, if any.
func (s *session) describeReleaseOf(task api.TaskDetail) {
	r := task.Release
	if r == nil {
		return
	}
	var viewed, undescribed int
	for _, entry := range task.Manifest {
		if entry.Viewed {
			viewed++
		} else if entry.Action == api.Publish && !entry.Unchanged && len(entry.Changes) == 0 {
			undescribed++
		}
	}
	s.prose("Release", slices.DeleteFunc([]string{
		r.Size() + ", " + cmp.Or(labelled("at ", optionalMoment(r.At)), "as soon as it is approved") + labelled(", until ", optionalMoment(r.Until)),
		when(viewed > 0, fmt.Sprintf("You have viewed %d of %d entries as they are now, so their changes are not repeated.", viewed, len(task.Manifest))),
		when(undescribed > 0, fmt.Sprintf("The changes of %d more follow once you have marked these with 'wftui release viewed'.", undescribed)),
		when(viewed+undescribed > 0, fmt.Sprintf("To read any entry: wftui release diff %q PATH", r.Name)),
	}, func(line string) bool { return line == "" }))
}
