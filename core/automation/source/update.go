package source

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Update is the step from the commit that a source has to its branch's head.
type Update struct {
	Source *Source
	Head   *git.Commit
	// Submodules have no files in the repository, so they are left out.
	Submodules []string

	branch      *git.Branch
	files       []git.File
	news        git.News
	userByEmail map[string]string
}

// Read compares a branch with what a source has. The addresses in userByEmail are in lower case.
func Read(s *Source, branch *git.Branch, userByEmail map[string]string) (_ *Update, err error) {
	u := &Update{Source: s, branch: branch, userByEmail: userByEmail}
	if u.Head, err = branch.Latest(); err != nil {
		return nil, err
	}
	if u.files, err = branch.Files(s.Folder); err != nil {
		return nil, err
	}
	for _, file := range u.files {
		if file.IsSubmodule {
			u.Submodules = append(u.Submodules, file.Name)
		}
	}
	u.news, err = branch.Since(git.ParseID(s.Commit), s.Folder)
	return u, err
}

// Upload returns the head's files, ready for one import.
func (u *Update) Upload(blobs interchange.Blobs) (*interchange.Upload, error) {
	files := func(yield func(interchange.File) bool) {
		for _, file := range u.files {
			id := file.ID
			if !file.IsSubmodule && !yield(interchange.File{
				Name: file.Name, Sum: id.String(), IsLink: file.IsLink, IsExecutable: &file.IsExecutable,
				Measure: func() (int64, error) { return u.branch.Size(id) },
				Open:    func() (io.ReadCloser, error) { return u.branch.Read(id) },
			}) {
				return
			}
		}
	}
	return interchange.OpenSite(files, interchange.Options{Name: path.Join(u.Source.Name, u.Source.Folder) + "/", To: u.Source.To, Blobs: blobs})
}

// authorsOf names all who have changed a file, the last one first: as users, or else as Git has them.
func (u *Update) authorsOf(file string) (names []string) {
	for _, commit := range u.news.Commits[file] {
		for _, author := range commit.Authors {
			name := cmp.Or(u.userByEmail[strings.ToLower(author.Email)], author.String())
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// requestFor fills in who asks for a file's change, and why. The source is named as the actor, so the request
// has none of the requester's rights.
func (u *Update) requestFor(file string, asked request) request {
	commit := u.Head
	if commits := u.news.Commits[file]; len(commits) > 0 {
		commit = commits[0]
	}
	author := commit.Authors[0]
	user := cmp.Or(u.userByEmail[strings.ToLower(author.Email)], u.Source.AddedBy)
	asked.By = flow.Person{User: user, Actor: access.SourceName(u.Source.Name)}
	asked.Comment = fmt.Sprintf("%.200s (commit %.7s by %s)", text.Line(commit.Subject), commit.ID.String(), author)
	return asked
}

// Check fails if the source has been removed, replaced or synced since the update was read.
func (u *Update) Check(r storage.Reader) error {
	now, then := Sources.Get(r, u.Source.Name), u.Source
	if now == nil || now.Commit != then.Commit || now.URL != then.URL || now.To != then.To {
		return fault.Conflict.New("the source %s has changed during its sync", then.Name)
	}
	return nil
}
