package thread

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

func TestACommentConcernsThoseNamedAndThoseInItsThreadWhoMaySeeIt(t *testing.T) {
	var told Post
	hooks := Hooks{Posted: []func(*engine.Change, Post) error{func(_ *engine.Change, post Post) error {
		told = post
		return nil
	}}}
	task := engine.Task{Instance: &flow.Instance{ID: 1, Initiator: flow.Person{User: "ana"}}, Token: &flow.Token{ID: 1}}
	discussed := &Thread{Comments: []Comment{
		{By: "sam"}, {By: "kim"}, {By: "rita", Text: "Ask @Kim. Not @outsider, @rita or mail@lee."},
	}}
	sees := func(user string) bool { return slices.Contains([]string{"ana", "sam", "kim", "rita", "lee"}, user) }
	if err := hooks.Announce(nil, task, discussed, sees); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(told.Mentioned, []string{"kim"}) || !slices.Equal(told.Others, []string{"ana", "sam"}) {
		t.Errorf("it mentions %v, and concerns %v", told.Mentioned, told.Others)
	}
}
