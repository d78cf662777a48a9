package review_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/publishing/review"
)

func TestNobodyApprovesTheirOwnChange(t *testing.T) {
	person := func(user, actor string) review.Person { return review.Person{User: user, Actor: actor} }
	writer, other := person("will", "root"), person("olga", "")
	for _, row := range []struct {
		name             string
		by               review.Person
		admin            bool
		ownChange, eyes  bool
		otherHasFourEyes bool
		want             string
	}{
		{name: "a reviewer", by: rita, ownChange: true},
		{name: "the requester", by: ann, ownChange: true, want: "you started this request"},
		{name: "an author", by: person("will", ""), ownChange: true, want: "you wrote part"},
		{name: "an author who is an administrator", by: person("will", ""), admin: true, ownChange: true},
		{name: "an administrator as an author", by: person("will", "boss"), ownChange: true, want: "you wrote part"},
		{name: "the author's administrator as a reviewer", by: person("rita", "root"), ownChange: true},
		{name: "the rule is lifted", by: ann},
		{name: "four eyes, a reviewer", by: rita, eyes: true},
		{name: "four eyes, an administrator", by: ann, admin: true, eyes: true, want: "you started this request"},
		{name: "four eyes, under another name", by: person("rita", "root"), eyes: true, want: "you wrote part of this change as will"},
		{name: "two plain tasks", by: other, ownChange: true},
		{name: "four eyes on this task", by: other, eyes: true, want: `you decided "Legal"`},
		{name: "four eyes on the other task", by: other, otherHasFourEyes: true, want: `you decided "Legal"`},
	} {
		err := review.Ballot{
			By: row.by, Admin: row.admin, OwnChange: row.ownChange, FourEyes: row.eyes, Requester: ann, Authors: []review.Person{writer},
			Others: []review.Voter{{Person: other, Task: "Legal", FourEyes: row.otherHasFourEyes}},
		}.Check()
		if (err == nil) != (row.want == "") || err != nil && !strings.Contains(err.Error(), row.want) {
			t.Errorf("%s: got %v, want %q", row.name, err, row.want)
		}
	}
}
