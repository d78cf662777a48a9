package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func taskComment(s *session) *cobra.Command {
	var request api.CommentRequest
	var suggestion string
	var command *cobra.Command
	command = s.command("comment TASK [TEXT]", "Comment on a task or a passage, suggest a wording, or reply", `
		wftui task comment TASK "Is the photo licensed?"
		wftui task comment TASK "A typo" --quote "summer fairs" --suggest "summer fares"
		wftui task comment TASK "It is, @rita" --reply THREAD`,
		func(args []string) error {
			argument, suggests := optional(args, 1), command.Flags().Changed("suggest")
			if argument != "" && request.Text != "" || argument+request.Text == "" && !suggests {
				return misuse("give the comment once: as TEXT, or with --comment")
			}
			request.ID, request.Text, request.NoWait = args[0], argument+request.Text, s.NoWait
			if suggests {
				request.Suggest = &suggestion
			}
			return report(s, api.CommentOnTask, request, func(commented api.Commented) {
				s.say("Commented on task %s, in thread %s.", request.ID, commented.Thread)
			})
		})
	commentFlag(command, &request.Text)
	command.Flags().StringVar(&request.Quote, "quote", "", "the `WORDS` of the text that the comment is about")
	command.Flags().StringVar(&suggestion, "suggest", "", "the `WORDS` to put in the quote's place")
	command.Flags().StringVar(&request.Reply, "reply", "", "the `THREAD` to answer")
	return command
}

func taskAccept(s *session) *cobra.Command {
	return s.command("accept TASK THREAD", "Apply a thread's suggestion as your own edit", `
		wftui task accept TASK THREAD`,
		func(args []string) error {
			return report(s, api.AcceptSuggestion, api.AcceptRequest{ID: args[0], Thread: args[1], NoWait: s.NoWait}, func(edited api.Edited) {
				s.say("Applied the suggestion of thread %s to %s.", args[1], edited.Path)
				s.warn(edited.Warnings)
			})
		})
}

func taskResolve(s *session) *cobra.Command {
	var request api.ResolveRequest
	command := s.command("resolve TASK THREAD", "Close a thread", `
		wftui task resolve TASK THREAD`,
		func(args []string) error {
			request.ID, request.Thread = args[0], args[1]
			return report(s, api.ResolveThread, request, func(thread api.Thread) {
				s.say("Thread %s is %s.", thread.ID, threadState(thread))
			})
		})
	command.Flags().BoolVar(&request.Reopen, "reopen", false, "open it again")
	return command
}

func threadState(thread api.Thread) string {
	switch {
	case !thread.Resolved:
		return "open"
	case thread.Applied:
		return "applied by " + thread.ResolvedBy
	default:
		return "resolved by " + thread.ResolvedBy
	}
}

// describeRounds prints what a reader of a task that has come back wants to know first.
func (s *session) describeRounds(review api.Review) {
	var lines []string
	for _, event := range []*api.Event{review.SentBack, review.Answer} {
		if event != nil {
			lines = append(lines, phrase(", ", event.By, event.Title, event.Route)+labelled(": ", event.Comment+event.Detail))
		}
	}
	s.prose("Sent back", lines)
	var edits []string
	for _, passage := range review.PassagesSinceReview {
		switch passage.Change {
		case api.ChangeNew:
			edits = append(edits, "{+"+blockText(passage.Block)+"+}")
		case api.ChangeRemoved:
			edits = append(edits, "[-"+blockText(passage.Block)+"-]")
		case api.ChangeEdited:
			edits = append(edits, changedLines(passage.Words)...)
		}
	}
	s.prose("Text, since your review", edits)
	s.differences("Since your review", review.SinceReview)
}

func (s *session) describeChecks(checks []api.Check) {
	var lines []string
	for _, check := range checks {
		verdict := map[bool]string{true: "ok    ", false: "FAILS "}[check.OK]
		lines = append(lines, verdict+check.Name+when(check.Required, " (required)")+labelled(": ", check.Message))
	}
	s.prose("Checks", lines)
}

func (s *session) describeThreads(threads []api.Thread) {
	for _, thread := range threads {
		var lines []string
		if thread.Quote != "" {
			lines = append(lines, "> "+thread.Quote+when(thread.Place == nil, " (no longer in the text)"))
		}
		if thread.Suggests {
			lines = append(lines, fmt.Sprintf("Suggested: %q", thread.Suggestion))
		}
		for _, comment := range thread.Comments {
			lines = append(lines, comment.By+labelled(": ", comment.Text))
		}
		s.prose("Thread "+thread.ID+", "+threadState(thread), lines)
	}
}
