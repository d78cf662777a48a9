package simulation

import (
	"maps"
	"slices"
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
	onField    = "jcr:content/onTime"
	offField   = "jcr:content/offTime"
	bytesField = "bytes" // of an asset
)

func (v version) name() string { return v[nameField] }

// early reports whether its onTime lies ahead.
func (v version) early(now time.Time) bool {
	on, err := time.Parse(time.RFC3339, v[onField])
	return err == nil && on.After(now)
}

// expired reports whether its offTime has come.
func (v version) expired(now time.Time) bool {
	off, err := time.Parse(time.RFC3339, v[offField])
	return err == nil && !off.After(now)
}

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

func (s site) remove(root string) {
	maps.DeleteFunc(s, func(path string, _ version) bool { return within(path, root) })
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// oracle is what the test knows without asking the product: what people wrote, saw and decided.
type oracle struct {
	tick       int // counts the actions
	content    site
	writer     map[string]string // of each unique value
	firstLive  map[string]int    // the tick at which each value first went public
	requests   map[string]*request
	refused    map[string]hold     // by name, the documents whose last review turned them down
	decided    map[string]int      // by path, the tick of the decision behind its latest change in public
	rolledBack map[string]int      // by path, the tick of its latest rollback
	moved      map[string]move     // by name, the documents that somebody has moved away from where they are live
	protected  map[string][]string // the models of each protected subtree

	byInstance map[string]*request
	tasks      map[string]*taskMemory // by id
}

func newOracle() *oracle {
	return &oracle{
		tick: 1, content: site{}, writer: map[string]string{}, firstLive: map[string]int{}, requests: map[string]*request{},
		refused: map[string]hold{}, protected: map[string][]string{}, decided: map[string]int{}, rolledBack: map[string]int{},
		moved: map[string]move{}, byInstance: map[string]*request{}, tasks: map[string]*taskMemory{},
	}
}

// request is one start of a workflow on one payload.
type request struct {
	workflow
	name, model, requester string
	document, address      string // the payload's name, and its path at the start
	due                    time.Time
	override               bool
	inBulk                 bool
	liveAtStart            bool // its document was live at its address

	approvals []approval
	delegates map[string]bool // review id and user, with a space between
	rejected  bool            // its last decision was a refusal
	pinned    site            // what it would have published when its embargo began
	pinnedAt  int
	deletions int
	restarts  int
	calledOff bool     // an administrator has stopped it, or has scheduled anew
	hadOnTime bool     // it was cleared before its onTime, so the reviews that were open then do not stop it
	deferred  bool     // it has completed, and waits for its payload's onTime
	takeDown  *request // the second half of a campaign

	instance  string // its id, once it has been seen
	ended     bool
	completed int // the tick
}

// startName is what the requests of one bulk run have in common.
func (r *request) startName() string {
	name, _, _ := strings.Cut(r.name, ".")
	return name
}

// hold is a refusal or an open review of one version.
type hold struct {
	since int // the tick
	of    version
}

// move is a person's choice of a new address for a document, perhaps by moving one above it.
type move struct {
	by, from, to string
	tick         int
}

// approval is one person's yes to what they had been shown.
type approval struct {
	review, by string
	actor      string // the administrator who acted as them
	saw        look
}

// taskMemory is what a task has shown.
type taskMemory struct {
	since  int // the tick
	opened look
	looks  map[string]look // each person's last
}

// look is what a task showed at one time.
type look struct {
	publishes site
	withdraws []string
	revision  string
	tick      int
}

func (l look) covers(change liveChange) bool {
	if change.after == nil {
		return slices.Contains(l.withdraws, change.path)
	}
	return maps.Equal(l.publishes[change.path], change.after)
}

// add notes a request. A scheduled take-down replaces the page's earlier one.
func (o *oracle) add(r *request) {
	for _, older := range o.requests {
		if r.scheduled && r.withdraws && older.withdraws && (r.document == older.document || r.address == older.address) {
			older.calledOff = true
		}
	}
	o.requests[r.name] = r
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

// sharedAction reports whether the latest action also completed a request of another start or run,
// whose effect may hide that of this one.
func (o *oracle) sharedAction(r *request) bool {
	return slices.ContainsFunc(o.justCompleted(), func(other *request) bool { return other.startName() != r.startName() })
}
