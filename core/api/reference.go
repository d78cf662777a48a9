package api

// Operations on references between pages and assets.
var (
	ListReferences = declare[NodeRequest, []Reference]("content.references", Users, Reads)
	Relink         = declare[RelinkRequest, Relinked]("content.relink", Users, Writes|Waits)
)

// Reference is a page or an asset that shows or links to something at or below a path.
type Reference struct {
	Path    string `json:"path"`
	Present bool   `json:"present"` // as it is now
	Live    bool   `json:"live"`    // as it is published
}

// Where says in a few words which of its states has the reference.
func (r Reference) Where() string {
	switch {
	case r.Present && r.Live:
		return "in the content and live"
	case r.Live:
		return "only as it is live"
	default:
		return "in the content"
	}
}

// RelinkRequest rewrites, in one change, the references to something that has been moved. The live pages among
// those, and what is live at the old addresses, are put into a release.
type RelinkRequest struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Release string `json:"release,omitempty"` // which is begun if it does not exist; by default a new one
}

// Relinked says what a RelinkRequest has done.
type Relinked struct {
	Rewritten []string `json:"rewritten"`
	Skipped   []string `json:"skipped,omitempty"` // since the caller may not write there
	Release   string   `json:"release,omitempty"` // "" if nothing of it is live
}
