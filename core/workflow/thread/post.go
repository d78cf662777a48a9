package thread

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Post is a new comment, with the people whom it concerns. Neither list has its writer, or anyone who
// may not see the request. The thread's quote and suggestion are content, which not all of them may read.
type Post struct {
	Instance  *flow.Instance // of the task
	Task      string
	Thread    *Thread
	Comment   Comment
	Mentioned []string // with @
	Others    []string // the requester and those who wrote in the thread before, unless they are mentioned
}

// Hooks let other parts of the product take part in the commit of a comment.
type Hooks struct {
	Posted []func(c *engine.Change, post Post) error
}

// Announce tells the hooks of a thread's last comment. Sees reports whether a user may see the request.
func (h *Hooks) Announce(c *engine.Change, task engine.Task, thread *Thread, sees func(user string) bool) error {
	post := Post{
		Instance: task.Instance, Task: engine.VisitID(task.Instance.ID, task.ID),
		Thread: thread, Comment: thread.Comments[len(thread.Comments)-1],
	}
	considered := map[string]bool{post.Comment.By: true}
	pick := func(names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool {
			again := considered[name]
			considered[name] = true
			return again || !sees(name)
		})
	}
	involved := []string{task.Instance.Initiator.User}
	for _, comment := range thread.Comments {
		involved = append(involved, comment.By)
	}
	post.Mentioned = pick(mentions(post.Comment.Text))
	post.Others = pick(involved)
	for _, posted := range h.Posted {
		if err := posted(c, post); err != nil {
			return err
		}
	}
	return nil
}

// mention leaves out the @ of an email address.
var mention = regexp.MustCompile(`(?:^|[^\pL\pN])@([\pL\pN][\pL\pN._@-]*)`)

const mostMentions = 50

func mentions(text string) (names []string) {
	for _, match := range mention.FindAllStringSubmatch(text, mostMentions) {
		name := strings.TrimRight(match[1], ".-")
		names = append(names, name, strings.ToLower(name))
	}
	return names
}
