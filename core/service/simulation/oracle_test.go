package simulation

import (
	"maps"
	"strings"
	"time"
)

const (
	siteRoot  = "/content/site"
	assetRoot = "/content/dam"
)

// version is all that people wrote into a page or an asset, by the place of each property. It is never changed.
type version map[string]string

// The places in a version. A document's name stays with it for life, and tells it from all others.
const (
	nameField  = "jcr:content/jcr:title"
	textField  = "jcr:content/text"
	partField  = "jcr:content/part/text"
	childField = "child/text" // in a node beside jcr:content, which is no page
	imageField = "jcr:content/image/fileReference"
	legalField = "jcr:content/legal"
	bytesField = "bytes" // of an asset
)

func (v version) name() string { return v[nameField] }

// with returns a copy that has another value in one place, or none.
func (v version) with(field, value string) version {
	changed := maps.Clone(v)
	changed[field] = value
	if value == "" {
		delete(changed, field)
	}
	return changed
}

// site is pages and assets by path.
type site map[string]version

// pathOf returns where a document is, or "".
func (s site) pathOf(name string) string {
	for path, v := range s {
		if v.name() == name {
			return path
		}
	}
	return ""
}

// below returns the paths at and below one, in order.
func (s site) below(root string) (paths []string) {
	for _, path := range sortedKeys(s) {
		if within(path, root) {
			paths = append(paths, path)
		}
	}
	return paths
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// oracle is what the test knows without asking the product: what people wrote, saw and decided.
type oracle struct {
	tick     int // counts the actions
	content  site
	writer   map[string]string // of each unique value
	wasLive  map[string]bool   // the values that have been public
	requests map[string]*request
	refused  map[string]bool // the documents whose last review turned them down
	decided  map[string]int  // by path, the tick of the decision behind its latest change in public

	byInstance map[string]*request
	tasks      map[string]*taskMemory // by id
}

func newOracle() *oracle {
	return &oracle{
		tick: 1, content: site{}, writer: map[string]string{}, wasLive: map[string]bool{}, requests: map[string]*request{},
		refused: map[string]bool{}, decided: map[string]int{}, byInstance: map[string]*request{}, tasks: map[string]*taskMemory{},
	}
}

// request is one start of a workflow on one payload.
type request struct {
	workflow
	name, model, requester string
	document, address      string // the payload's name, and its path at the start
	due                    time.Time
	inBulk                 bool
	liveAtStart            bool

	approvals []approval
	delegates map[string]bool // review id and user, with a space between
	rejected  bool            // its last decision was a refusal
	pinned    site            // what it would have published when its embargo began
	pinnedAt  int
	restarts  int
	calledOff bool // an administrator has stopped it, or has scheduled anew

	instance  string // its id, once it has been seen
	ended     bool
	completed int // the tick
}

// approval is one person's yes to what they had been shown.
type approval struct {
	review, by string
	saw        site
}

// taskMemory is what a task has shown.
type taskMemory struct {
	opened site
	looks  map[string]look // each person's last
}

type look struct {
	saw      site
	revision string
}

// scope returns a request's payload as it is now, with what would go along.
func (o *oracle) scope(r *request) site {
	path := o.content.pathOf(r.document)
	if path == "" {
		return site{}
	}
	scope := site{path: o.content[path]}
	if image := o.content[path][imageField]; r.assets && o.content[image] != nil {
		scope[image] = o.content[image]
	}
	return scope
}

// toPublish returns what a request would put live now.
func (o *oracle) toPublish(r *request) site {
	if r.pinned != nil {
		return r.pinned
	}
	return o.scope(r)
}

// justCompleted returns the requests that the latest action completed, in order.
func (o *oracle) justCompleted() (completed []*request) {
	for _, name := range sortedKeys(o.requests) {
		if r := o.requests[name]; r.completed == o.tick {
			completed = append(completed, r)
		}
	}
	return completed
}
