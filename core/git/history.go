package git

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit says who made a change, and why.
type Commit struct {
	ID      ID
	Subject string
	Authors []Person // with those of its Co-authored-by lines
}

// Rename is a file that has another name now, and at least half of its content.
type Rename struct{ From, To string }

// News is what has happened in a folder since an earlier commit.
type News struct {
	// Commits has those that changed each file, newest first. If there was no earlier commit, it has only the last.
	Commits map[string][]*Commit
	Renames []Rename
}

// Bounds on the search through history. docs/git.md states them.
const (
	maxCommits          = 10_000
	maxComparedForMoves = 1000 // added or deleted files, beyond which only identical ones count as renamed
)

// Since compares a folder of the head with that of an earlier commit, which need not be its ancestor.
// One that is zero, or that the repository no longer has, counts as empty.
func (b *Branch) Since(earlier ID, folder string) (news News, err error) {
	var before ID
	if b.find(earlier) == nil {
		earlier = ID{}
	} else if before, err = b.folderAt(earlier, folder); err != nil {
		return news, err
	}
	after, err := b.folderAt(b.Head, folder)
	if err != nil {
		return news, err
	}
	news.Commits = map[string][]*Commit{}
	var comeAndGone object.Changes
	err = b.compare(before, after, func(d difference) {
		news.Commits[d.name] = nil
		isCandidate := d.before.TreeEntry.Mode.IsFile() && d.after.Name == "" || d.after.TreeEntry.Mode.IsFile() && d.before.Name == ""
		if isCandidate && !earlier.IsZero() {
			comeAndGone = append(comeAndGone, &object.Change{From: d.before, To: d.after})
		}
	})
	if err != nil {
		return news, err
	}
	paired, err := object.DetectRenames(comeAndGone, &object.DiffTreeOptions{DetectRenames: true, RenameScore: 50, RenameLimit: maxComparedForMoves})
	if err != nil {
		return news, b.check(after, err)
	}
	for _, change := range paired {
		if change.From.Name != "" && change.To.Name != "" {
			news.Renames = append(news.Renames, Rename{From: change.From.Name, To: change.To.Name})
		}
	}
	return news, b.attribute(news, earlier, folder)
}

// find returns nil for a commit that the repository lacks, as a shallow one lacks its oldest.
func (b *Branch) find(id ID) *object.Commit {
	if id == plumbing.ZeroHash {
		return nil
	}
	commit, err := object.GetCommit(b.store, id)
	if err != nil {
		return nil
	}
	return commit
}

// ancestry visits a commit and its ancestors, nearest first, and passes over those behind one for which visit returns false.
func (b *Branch) ancestry(from ID, limit int, visit func(*object.Commit) bool) {
	queue, seen := []ID{from}, map[ID]bool{from: true}
	for i := 0; i < len(queue) && i < limit; i++ {
		commit := b.find(queue[i])
		if commit == nil || !visit(commit) {
			continue
		}
		for _, parent := range commit.ParentHashes {
			if !seen[parent] {
				queue, seen[parent] = append(queue, parent), true
			}
		}
	}
}

// Holds returns which of some commits are on the branch. It does not look behind any that it finds.
func (b *Branch) Holds(commits []ID) (held []ID) {
	if len(commits) == 0 {
		return nil
	}
	b.ancestry(b.Head, maxEntries, func(commit *object.Commit) bool {
		isWanted := slices.Contains(commits, commit.Hash)
		if isWanted {
			held = append(held, commit.Hash)
		}
		return !isWanted
	})
	return held
}

// newCommits returns those that the head has and an earlier commit has not, newest first.
func (b *Branch) newCommits(earlier ID) (commits []*object.Commit) {
	isLine, reached := true, false
	b.ancestry(b.Head, maxCommits, func(commit *object.Commit) bool {
		if reached = commit.Hash == earlier; !reached {
			commits, isLine = append(commits, commit), isLine && commit.NumParents() < 2
		}
		return isLine && !reached
	})
	if isLine && (reached || earlier.IsZero()) { // the usual case, which reads no older commit
		return commits
	}
	known := map[ID]bool{}
	b.ancestry(earlier, maxCommits, func(commit *object.Commit) bool {
		known[commit.Hash] = true
		return true
	})
	commits = nil
	b.ancestry(b.Head, maxCommits, func(commit *object.Commit) bool {
		if !known[commit.Hash] {
			commits = append(commits, commit)
		}
		return !known[commit.Hash]
	})
	slices.SortStableFunc(commits, func(x, y *object.Commit) int { return y.Committer.When.Compare(x.Committer.When) })
	return commits
}

// attribute fills in the commits of the files that have changed.
func (b *Branch) attribute(news News, earlier ID, folder string) error {
	formerNames := map[string]string{}
	for _, rename := range news.Renames {
		formerNames[rename.From] = rename.To
	}
	unattributed := len(news.Commits)
	for _, stored := range b.newCommits(earlier) {
		if earlier.IsZero() && unattributed == 0 {
			break
		}
		names, err := b.changedBy(stored, folder)
		if err != nil {
			return err
		}
		commit := describe(stored)
		for _, name := range names {
			if renamed := formerNames[name]; renamed != "" {
				name = renamed
			}
			commits, hasChanged := news.Commits[name]
			if hasChanged && commits == nil {
				unattributed--
			}
			if hasChanged && (commits == nil || !earlier.IsZero() && commits[len(commits)-1] != commit) {
				news.Commits[name] = append(commits, commit)
			}
		}
	}
	return nil
}

// changedBy returns the files that differ from all of a commit's parents, so that merging is not writing.
func (b *Branch) changedBy(commit *object.Commit, folder string) (names []string, _ error) {
	after, err := b.folderAt(commit.Hash, folder)
	if err != nil {
		return nil, err
	}
	parents := commit.ParentHashes
	if len(parents) == 0 {
		parents = []ID{{}}
	}
	differing := map[string]int{}
	for _, parent := range parents {
		var before ID
		if b.find(parent) != nil {
			before, err = b.folderAt(parent, folder)
		}
		if err == nil {
			err = b.compare(before, after, func(d difference) { differing[d.name]++ })
		}
		if err != nil {
			return nil, err
		}
	}
	for name, count := range differing {
		if count == len(parents) {
			names = append(names, name)
		}
	}
	return names, nil
}

func describe(stored *object.Commit) *Commit {
	subject, body, _ := strings.Cut(strings.TrimSpace(stored.Message), "\n")
	commit := &Commit{ID: stored.Hash, Subject: strings.TrimSpace(subject), Authors: []Person{{stored.Author.Name, stored.Author.Email}}}
	for line := range strings.Lines(body) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, "Co-authored-by") {
			if person, isOne := ParsePerson(value); isOne {
				commit.Authors = append(commit.Authors, person)
			}
		}
	}
	return commit
}

// Latest returns the head.
func (b *Branch) Latest() (*Commit, error) {
	head, err := b.commit(b.Head)
	if err != nil {
		return nil, err
	}
	return describe(head), nil
}
