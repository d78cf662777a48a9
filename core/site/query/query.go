// Package query selects content with QueryBuilder, XPath, JCR-SQL2 or JCR-SQL. All four parse to one
// plan. An index narrows the documents to read, and one evaluator then decides on each node.
//
// The tests run Apache Jackrabbit Oak's query scripts where those are at hand. 67 of the 72 cases with a
// result give Oak's rows; two list Oak's own system nodes, two check spelling, and one asks for an excerpt.
// 185 of the 186 XPaths that Oak translates select what their translation does; the other is the empty query.
package query

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/querybuilder"
	"github.com/wftui/wftui/core/site/query/sql"
	"github.com/wftui/wftui/core/site/query/syntax"
	"github.com/wftui/wftui/core/site/query/xpath"
)

// MaxBytes is the length of the longest query.
const MaxBytes = 64 << 10

// Request is a query as it was written.
type Request struct {
	Statement string
	Language  string            // recognised if empty
	Bindings  map[string]string // the values of $variables
	Now       time.Time         // what relative dates count from
}

// Query is a parsed query. It may be run many times, and from several goroutines.
type Query struct {
	Language  Language
	statement plan.Statement
}

// Parse reads a query. An error names the language, the line and the column.
func Parse(request Request) (*Query, error) {
	source := strings.TrimPrefix(request.Statement, "\uFEFF")
	switch {
	case len(source) > MaxBytes:
		return nil, fault.Invalid.New("the query is longer than %d KiB; select by a list of paths instead", MaxBytes>>10)
	case strings.TrimSpace(source) == "":
		return nil, fault.Invalid.New("the query is empty")
	case !utf8.ValidString(source):
		return nil, fault.Invalid.New("the query is not UTF-8 text")
	}
	language, err := languageOf(request.Language, source)
	if err != nil {
		return nil, err
	}
	q := &Query{Language: language}
	var mistake *syntax.Error
	switch language {
	case QueryBuilder:
		q.statement, mistake = querybuilder.Parse(source, request.Now)
	case XPath:
		q.statement, mistake = xpath.Parse(source, request.Bindings)
	case SQL2, SQL:
		q.statement, mistake = sql.Parse(source, request.Bindings)
	}
	if mistake != nil {
		return nil, fault.Invalid.New("%s query, %s", titles[language], mistake.In(source))
	}
	return q, nil
}

// Warnings says what is valid in the query, yet unlikely to be meant.
func (q *Query) Warnings() []string { return slices.Clone(q.statement.Warnings) }
