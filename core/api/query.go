package api

// Operations that run queries. Nodes that the caller may not read are as if they did not exist.
var (
	FindNodes    = declare[FindRequest, Matches]("query.find", Users, Reads)
	ListMatches  = declare[ListMatchesRequest, Page[Entry]]("query.list", Users, Reads)
	ExplainQuery = declare[Query, Explanation]("query.explain", Users, Reads)
	// StreamQuery writes all results, however many, each as a QueryRow on a line of JSON.
	StreamQuery = declare[StreamQueryRequest, None]("query.stream", Users, Reads|Downloads)
)

// Query is a statement in QueryBuilder, XPath, JCR-SQL2 or JCR-SQL.
type Query struct {
	Statement string            `json:"statement"`
	Language  string            `json:"language,omitempty"` // querybuilder, xpath, sql2 or sql; recognised if empty
	Bindings  map[string]string `json:"bindings,omitempty"` // the values of $variables
}

// FindRequest asks for the first matches of a query, their number, or both.
type FindRequest struct {
	Query
	Limit int  `json:"limit,omitempty"` // how many paths to return, up to MaxPageSize; 0 is none
	Count bool `json:"count,omitempty"`
	// Quick gives up at 10,000 matches or a like amount of work, for a form that asks again with each key.
	Quick bool `json:"quick,omitempty"`
}

// CheckLimit is as for Paging.
func (r FindRequest) CheckLimit() error { return checkLimit(r.Limit) }

// Matches is what a query selects.
type Matches struct {
	Language string   `json:"language"`
	Paths    []string `json:"paths"`
	More     bool     `json:"more"`              // there are matches beyond Paths
	Total    int      `json:"total"`             // if Count was asked for
	Partial  bool     `json:"partial,omitempty"` // a Quick request gave up: Paths and Total may fall short
	Warnings []string `json:"warnings,omitempty"`
}

// ListMatchesRequest pages through what a query selects. Each page runs the query from its start.
type ListMatchesRequest struct {
	Query
	Paging
}

// Explanation says how a query would run.
type Explanation struct {
	Language string   `json:"language"`
	Plan     string   `json:"plan"`
	Warnings []string `json:"warnings,omitempty"`
}

// StreamQueryRequest asks for the results of a query.
type StreamQueryRequest struct {
	Query
	Limit   int  `json:"limit,omitempty"`   // 0 is all
	Columns bool `json:"columns,omitempty"` // every row with the values that it selects, and not each path once
}

// CheckLimit is as for Paging.
func (r StreamQueryRequest) CheckLimit() error { return checkLimit(r.Limit) }

// QueryRow is one result.
type QueryRow struct {
	Path    string   `json:"path"`
	Columns []string `json:"columns,omitempty"`
}
