package api

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

// Prospect is something that a dry run foresees, other than a change of content.
type Prospect struct {
	Verb, Object string
	Failure      bool
}

// Prospects puts into words all that a forecast holds besides its Changes.
func (f Forecast) Prospects() (prospects []Prospect) {
	add := func(verb string, objects ...string) {
		for _, object := range objects {
			prospects = append(prospects, Prospect{Verb: verb, Object: object})
		}
	}
	add("publishes", f.Published...)
	add("unpublishes", f.Unpublished...)
	for _, entry := range f.Manifest {
		for _, change := range entry.Changes {
			add("goes live", change.describeAt(f.Within(entry.Path)))
		}
		for _, user := range entry.UsedBy {
			add("breaks", user+", which uses "+entry.Path)
		}
	}
	add("not called", f.Skipped...)
	if f.WaitsAt != "" {
		add("waits at", f.WaitsAt)
	}
	if f.Failure != nil {
		cause := strings.TrimPrefix(f.Failure.Step+": "+f.Failure.Message, ": ")
		prospects = append(prospects, Prospect{Verb: "fails", Object: cause, Failure: true})
	}
	if len(prospects)+len(f.Changes) == 0 {
		add("changes", "nothing")
	}
	return prospects
}

func (d Difference) describeAt(document string) string {
	place := cmp.Or(strings.Trim(path.Join(document, d.Path, d.Property), "/"), "the payload")
	if document != "" && document[0] == '/' {
		place = "/" + place
	}
	switch {
	case d.Before == "":
		return fmt.Sprintf("%s: %q", place, d.After)
	case d.After == "":
		return fmt.Sprintf("%s: %q is removed", place, d.Before)
	default:
		return fmt.Sprintf("%s: %q → %q", place, d.Before, d.After)
	}
}

// Within writes a changed path relative to the payload, if it lies in it.
func (f Forecast) Within(path string) string {
	if path == f.Payload {
		return ""
	}
	return strings.TrimPrefix(path, f.Payload+"/")
}
