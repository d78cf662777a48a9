package inbox

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple textBlock dictionary
//msgp:ignore textChanges

// maxTextBytes is how much of one instance's texts a dictionary takes. A search reads the rest where it is stored.
const maxTextBytes = 4 << 10

// slots is a set of a block's instances, with one bit for each.
type slots uint64

func slotOf(instance uint64) slots { return 1 << (instance % blockSize) }

// textBlock has what a block's tasks are found by, kept apart by who may see it.
type textBlock struct {
	Number  uint64
	Open    dictionary // the instance's names and variables
	Secrets dictionary // variables that may be for administrators only
	Page    dictionary // the payload's title and properties
}

var textBlocks = storage.NewTable("inbox texts", func(b *textBlock) string { return storage.Ascending(b.Number) })

func (b *textBlock) sum() uint64 {
	hash, numbers := xxhash.New(), make([]byte, 0, 8*(len(b.Page.Owners)+2))
	for _, d := range []*dictionary{&b.Open, &b.Secrets, &b.Page} {
		numbers = binary.LittleEndian.AppendUint64(numbers[:0], uint64(len(d.Owners)))
		numbers = binary.LittleEndian.AppendUint64(numbers, uint64(d.Incomplete))
		for _, owners := range d.Owners {
			numbers = binary.LittleEndian.AppendUint64(numbers, uint64(owners))
		}
		_, _ = hash.Write(numbers) // it cannot fail
		_, _ = hash.WriteString(d.Lines)
	}
	return hash.Sum64()
}

// dictionary holds each text once, since neighbouring tasks share most of theirs.
type dictionary struct {
	Lines      string  // the texts in lower case, each ended by a newline
	Owners     []slots // for each line, the instances that have it
	Incomplete slots   // those that have further texts
}

// find returns the instances that have a word, which is in lower case and has no white space, in some text.
func (d *dictionary) find(word string) (found slots) {
	for rest, line := d.Lines, 0; ; line++ {
		at := strings.Index(rest, word)
		if at < 0 {
			return found
		}
		line += strings.Count(rest[:at], "\n")
		found |= d.Owners[line]
		_, rest, _ = strings.Cut(rest[at:], "\n")
	}
}

// textChanges collects new texts for some of a dictionary's instances.
type textChanges struct {
	replaced, incomplete slots
	owners               map[string]slots
}

// set replaces an instance's texts.
func (c *textChanges) set(instance uint64, texts []string) {
	slot, room := slotOf(instance), maxTextBytes
	c.replaced |= slot
	if c.owners == nil {
		c.owners = map[string]slots{}
	}
	for _, text := range texts {
		if len(text) >= room {
			c.incomplete |= slot
		} else if text != "" {
			room -= len(text) + 1
			c.owners[strings.ReplaceAll(strings.ToLower(text), "\n", " ")] |= slot
		}
	}
}

// applyTo returns a changed copy of a dictionary. It uses the changes up.
func (c *textChanges) applyTo(old dictionary) dictionary {
	if c.replaced == 0 {
		return old
	}
	var lines strings.Builder
	lines.Grow(len(old.Lines))
	changed := dictionary{Owners: make([]slots, 0, len(old.Owners)+len(c.owners)), Incomplete: old.Incomplete&^c.replaced | c.incomplete}
	add := func(text string, owners slots) {
		if owners != 0 {
			lines.WriteString(text)
			lines.WriteByte('\n')
			changed.Owners = append(changed.Owners, owners)
		}
	}
	rest := old.Lines
	for _, owners := range old.Owners {
		var text string
		text, rest, _ = strings.Cut(rest, "\n")
		added, isAdded := c.owners[text]
		if isAdded {
			delete(c.owners, text)
		}
		add(text, owners&^c.replaced|added)
	}
	for _, text := range slices.Sorted(maps.Keys(c.owners)) {
		add(text, c.owners[text])
	}
	changed.Lines = lines.String()
	return changed
}
