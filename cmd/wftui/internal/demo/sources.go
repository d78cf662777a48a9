package demo

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/git"
)

// sources show a handbook that is kept in Git. It went live as it stood, and a later commit waits for review.
func sources(s *script) {
	const name = "handbook"
	const lostProperty = "---\ntitle: Lost property\n---\nWe keep what is found on board for **%s**, at the harbour office.\n"
	repository := filepath.Join(s.owner.Service.Workspace, name+".git")
	commit := func(message, file, text string) action {
		return func(ctx context.Context, _ api.Client) error {
			return s.pushFile(ctx, repository, message, file, text)
		}
	}
	s.at(9*day, admin, func(context.Context, api.Client) error { return git.Init(repository) })
	s.at(9*day, author, commit("Start the handbook", "lost-property.md", strings.Replace(lostProperty, "%s", "two weeks", 1)))
	s.at(9*day, admin, call(api.AddSource, api.AddSourceRequest{Name: name, URL: repository, To: "/content/" + name, Every: "12h"}))
	s.at(9*day, admin, call(api.SyncSource, api.SyncSourceRequest{Name: name, Publish: true}))
	s.at(80*minute, author, commit("Keep lost property for longer", "lost-property.md", strings.Replace(lostProperty, "%s", "three months", 1)))
	s.at(80*minute, author, call(api.SyncSource, api.SyncSourceRequest{Name: name}))
}

// pushFile commits one file, as the author.
func (s *script) pushFile(ctx context.Context, repository, message, file, text string) error {
	place, err := git.ParseAddress(repository, "")
	if err != nil {
		return err
	}
	branch, err := new(git.Client).Open(ctx, place, "main", "")
	if err != nil {
		return err
	}
	defer branch.Close()
	draft, err := branch.Draft()
	if err != nil {
		return err
	}
	_, err = draft.Put(file, int64(len(text)), strings.NewReader(text))
	return cmp.Or(err, draft.Commit(git.Person{Name: author, Email: address(author)}, s.clock.Now(), message), draft.Push(ctx))
}
