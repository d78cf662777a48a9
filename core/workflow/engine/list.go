package engine

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Listing visits instances, each with the position that a later listing can continue after.
type Listing = iter.Seq2[string, *flow.Instance]

// Tally is how many instances of a model's version have a status.
type Tally struct {
	Status  Status
	Model   string
	Version int
	Count   int
}

func tallyOf(i *flow.Instance) Tally {
	return Tally{Status: StatusOf(i), Model: i.Model, Version: i.Version}
}

// Tallies visits every tally that is not zero. It reads counters, never instances.
func Tallies(r storage.Reader) iter.Seq[Tally] {
	return func(yield func(Tally) bool) {
		for fields, count := range perStatus.Scan(r) {
			version, _ := strconv.Atoi(fields[2]) // written by Itoa
			if !yield(Tally{Status: Status(fields[0]), Model: fields[1], Version: version, Count: count}) {
				return
			}
		}
	}
}

// Count adds up the wanted tallies.
func Count(r storage.Reader, wanted func(Tally) bool) (count int) {
	for tally := range Tallies(r) {
		if wanted(tally) {
			count += tally.Count
		}
	}
	return count
}

// List visits the instances that the wanted tallies count, newest first.
func List(r storage.Reader, wanted func(Tally) bool, after string) Listing {
	var prefixes []string
	for tally := range Tallies(r) {
		prefix := storage.Fields(string(tally.Status), tally.Model)
		if wanted(tally) && (len(prefixes) == 0 || prefixes[len(prefixes)-1] != prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return func(yield func(string, *flow.Instance) bool) {
		for position, i := range load(r, byStatus.Merge(r, prefixes, after)) {
			if wanted(tallyOf(i)) && !yield(position, i) {
				return
			}
		}
	}
}

// OnPayload visits the instances whose payload is a URL, or a path or below it, in order of payload.
func OnPayload(r storage.Reader, payload, after string) Listing {
	return byPayload.Scan(r, storage.Range{Prefix: content.Below(payload)}.After(after))
}

// WantedOnPayload is OnPayload for the instances that the wanted tallies count. It scans the payload's
// instances, and switches to scanning the wanted ones once that would have been cheaper.
func WantedOnPayload(r storage.Reader, wanted func(Tally) bool, payload, after string) Listing {
	return func(yield func(string, *flow.Instance) bool) {
		skipsLeft, reached := Count(r, wanted), ""
		for position, i := range OnPayload(r, payload, after) {
			if wanted(tallyOf(i)) {
				if !yield(position, i) {
					return
				}
			} else if skipsLeft--; skipsLeft < 0 {
				reached = position
				break
			}
		}
		if reached == "" {
			return
		}
		rest := map[string]uint64{}
		for _, i := range List(r, wanted, "") {
			if position := storage.Fields(content.Below(i.Payload)) + Key(i.ID); position > reached && strings.HasPrefix(position, content.Below(payload)) {
				rest[position] = i.ID
			}
		}
		for _, position := range slices.Sorted(maps.Keys(rest)) {
			if i := Get(r, rest[position]); i != nil && !yield(position, i) {
				return
			}
		}
	}
}

// OnDocument visits the instances whose payload is a document, or a node inside it.
func OnDocument(r storage.Reader, path string) Listing {
	prefixes := []string{storage.Fields(content.Below(path)), content.Below(content.Join(path, content.ContentName))}
	return load(r, byPayload.Merge(r, prefixes, ""))
}

// Involving visits, newest first, the instances that these users started or have acted on, and those with
// a task open for these users and groups. It leaves out what launchers and bulk runs finished without a wait.
func Involving(r storage.Reader, principals []string, after string) Listing {
	return load(r, byPerson.Merge(r, prefixesOf(principals), after))
}

func prefixesOf(names []string) []string {
	prefixes := make([]string, len(names))
	for i, name := range names {
		prefixes[i] = storage.Fields(name)
	}
	return prefixes
}

func load(r storage.Reader, keys iter.Seq2[string, string]) Listing {
	return func(yield func(string, *flow.Instance) bool) {
		for position, key := range keys {
			if instance := Instances.Get(r, key); instance != nil && !yield(position, instance) {
				return
			}
		}
	}
}

// Unfinished visits a model's running and suspended instances. Unlike List it does not rest on
// counters, so within a change it misses none.
func Unfinished(r storage.Reader, model string) iter.Seq[*flow.Instance] {
	var prefixes []string
	for _, status := range []Status{Working, Waiting, Failed, FailedWorking, Status(flow.Suspended)} {
		prefixes = append(prefixes, storage.Fields(string(status), model))
	}
	return func(yield func(*flow.Instance) bool) {
		for _, instance := range load(r, byStatus.Merge(r, prefixes, "")) {
			if !yield(instance) {
				return
			}
		}
	}
}
