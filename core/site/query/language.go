package query

import (
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/query/querybuilder"
)

// Language is a query language.
type Language string

// The languages.
const (
	QueryBuilder Language = "querybuilder"
	XPath        Language = "xpath"
	SQL2         Language = "sql2"
	SQL          Language = "sql"
)

var titles = map[Language]string{QueryBuilder: "QueryBuilder", XPath: "XPath", SQL2: "JCR-SQL2", SQL: "JCR-SQL"}

var (
	selectKeyword = regexp.MustCompile(`(?is)^(?:[\s\p{Zs}]|/\*.*?\*/|explain\s|measure\s)*select[\s\p{Zs}*\[]`)
	bracketedType = regexp.MustCompile(`(?i)\bfrom\s*\[`)
)

// languageOf returns the language of that name or title, or without one that which source is in.
func languageOf(name, source string) (Language, error) {
	for language, title := range titles {
		if strings.EqualFold(name, string(language)) || strings.EqualFold(name, title) {
			return language, nil
		}
	}
	switch {
	case name != "":
		return "", fault.Invalid.New("unknown query language %.40q; use querybuilder, xpath, sql2 or sql", name)
	case querybuilder.Recognises(source):
		return QueryBuilder, nil
	case !selectKeyword.MatchString(source):
		return XPath, nil
	case bracketedType.MatchString(source):
		return SQL2, nil
	default:
		return SQL, nil
	}
}
