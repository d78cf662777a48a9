// Package catalog keeps the versions of each model.
package catalog

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Head Source
//msgp:ignore Catalog Version
//msgp:newtime
//msgp:timezone utc

// Head lists a model's versions. It is kept when they are all deleted, so that no number is used twice.
type Head struct {
	ID       string
	Versions []int // those that exist, oldest first
	Last     int   // the highest number ever given
}

// Source is one version of a model, as it was written.
type Source struct {
	ID     string
	Number int
	Text   string
	Time   time.Time
	By     string
}

// The tables of models.
var (
	Heads   = storage.NewTable("model", func(h *Head) string { return h.ID })
	sources = storage.NewTable("model version", func(s *Source) string { return sourceKey(s.ID, s.Number) }).Remembered()
)

func sourceKey(id string, number int) string { return id + "\x00" + storage.Ascending(uint64(number)) }

// Version is a Source with its parsed model.
type Version struct {
	*model.Model
	Source *Source
}

// Catalog parses each version once. The zero value is ready, and safe for concurrent use.
type Catalog struct {
	parsed sync.Map // source key to *Version
}

// Version returns a version of a model, or with number 0 its latest.
func (c *Catalog) Version(r storage.Reader, id string, number int) (*Version, error) {
	if number == 0 {
		versions := Versions(r, id)
		if len(versions) == 0 {
			return nil, NotFound(id, nil)
		}
		number = versions[len(versions)-1]
	}
	key := sourceKey(id, number)
	source := sources.Get(r, key)
	if source == nil {
		return nil, fault.NotFound.New("the model %s has no version %d", id, number)
	}
	// A sync that was rolled back may have left another text under this key.
	if cached, ok := c.parsed.Load(key); ok && cached.(*Version).Source.Text == source.Text {
		return cached.(*Version), nil
	}
	parsed, err := model.Load([]byte(source.Text))
	if err != nil {
		return nil, fmt.Errorf("version %d of the model %s no longer parses: %w", number, id, err)
	}
	version := &Version{Model: parsed, Source: source}
	c.parsed.Store(key, version)
	return version, nil
}

// WithChildren returns a version, and the latest of each model that its containers lead to.
func (c *Catalog) WithChildren(r storage.Reader, version *Version) ([]*Version, error) {
	family, seen := []*Version{version}, map[string]bool{version.ID: true}
	for i := 0; i < len(family); i++ {
		for _, step := range family[i].All() {
			if step.Kind != model.Container || seen[step.Child] {
				continue
			}
			child, err := c.Version(r, step.Child, 0)
			if err != nil {
				return nil, err
			}
			family, seen[step.Child] = append(family, child), true
		}
	}
	return family, nil
}

// NotFound is the error for a model that does not exist, with a suggestion from among others.
func NotFound(id string, others []string) error {
	return fault.NotFound.New("there is no model %q%s", id, text.DidYouMean(id, others))
}

// Versions returns the numbers of a model's versions, oldest first.
func Versions(r storage.Reader, id string) []int {
	if head := Heads.Get(r, id); head != nil {
		return head.Versions
	}
	return nil
}

// IDs visits the models that have a version, in order.
func IDs(r storage.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for id, head := range Heads.Scan(r, storage.Range{}) {
			if len(head.Versions) > 0 && !yield(id) {
				return
			}
		}
	}
}

// IsUntouched reports whether a model has had only its first version, and still has it.
func IsUntouched(r storage.Reader, id string) bool {
	head := Heads.Get(r, id)
	return head != nil && head.Last == 1 && len(head.Versions) == 1
}

// Next returns the number that Add would give a text, and whether the latest version has it already.
func Next(r storage.Reader, id, text string) (number int, unchanged bool) {
	head := Heads.Get(r, id)
	if head == nil {
		return 1, false
	}
	if n := len(head.Versions); n > 0 {
		if latest := sources.Get(r, sourceKey(id, head.Versions[n-1])); latest != nil && latest.Text == text {
			return latest.Number, true
		}
	}
	return head.Last + 1, false
}

// Add stores a text that parses as the model's latest version, unless it is that already.
func Add(tx *storage.Tx, source Source) (number int, unchanged bool) {
	source.Number, unchanged = Next(tx, source.ID, source.Text)
	if !unchanged {
		sources.Put(tx, &source)
		Heads.Put(tx, &Head{ID: source.ID, Versions: append(slices.Clip(Versions(tx, source.ID)), source.Number), Last: source.Number})
	}
	return source.Number, unchanged
}

// Delete removes a version that exists.
func Delete(tx *storage.Tx, id string, number int) {
	head := *Heads.Get(tx, id)
	head.Versions = slices.DeleteFunc(slices.Clone(head.Versions), func(n int) bool { return n == number })
	Heads.Put(tx, &head)
	sources.Delete(tx, sourceKey(id, number))
}

// Children finds the models that container steps would run now.
func (c *Catalog) Children(r storage.Reader) model.Children {
	return func(id string) *model.Model {
		if version, err := c.Version(r, id, 0); err == nil {
			return version.Model
		}
		return nil
	}
}
