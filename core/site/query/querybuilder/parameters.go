package querybuilder

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/site/query/syntax"
)

// parameter is one key=value. Its key shrinks to what is left as groups and predicates claim it.
type parameter struct {
	key, value string
	written    string // the whole key
	offset     int
}

var (
	address     = regexp.MustCompile(`^\s*(?:https?://|/bin/|/libs/)[^\s?]*\?|^\s*\?`)
	queryString = regexp.MustCompile(`^\s*&?[\w.%]+=[^&\r\n]*(?:&+[\w.%]+=[^&\r\n]*)+&?\s*$`)
	opening     = regexp.MustCompile(`^\s*(?:#|&?[\w.%]+[ \t]*=)`)
	line        = regexp.MustCompile(`\S[^\r\n]*`)
	urlField    = regexp.MustCompile(`[^&\s][^&]*`)
)

// Recognises reports whether source looks like lines of key=value, a URL, or a URL's query string.
func Recognises(source string) bool {
	return opening.MatchString(source) || address.MatchString(source)
}

// split finds the parameters in source.
func split(source string) ([]parameter, *syntax.Error) {
	start := len(address.FindString(source))
	isURL := start > 0 || queryString.MatchString(source)
	field := line
	if isURL {
		field = urlField
	}
	var parameters []parameter
	seen := map[string]bool{}
	for _, span := range field.FindAllStringIndex(source[start:], -1) {
		offset, written := start+span[0], source[start+span[0]:start+span[1]]
		if written[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(written, "=")
		if !found {
			return nil, syntax.Errorf(offset, "expected key=value, found %.60q", written)
		}
		if isURL {
			var keyErr, valueErr error
			key, keyErr = url.QueryUnescape(key)
			if value, valueErr = url.QueryUnescape(value); keyErr != nil || valueErr != nil {
				return nil, syntax.Errorf(offset, "%.60q is not URL-encoded; write %% as %%25, or put each parameter on a line of its own", written)
			}
		}
		key = strings.TrimSpace(key)
		if seen[key] {
			return nil, syntax.Errorf(offset, "%.60q is given twice; number repeated predicates, as in 1_path and 2_path", key)
		}
		seen[key] = true
		if key != "_charset_" && key != "_dc" && key != "_" { // what browsers add to a URL
			parameters = append(parameters, parameter{key: key, value: strings.TrimSpace(value), written: key, offset: offset})
		}
	}
	return parameters, nil
}
