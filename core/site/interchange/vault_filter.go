package interchange

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/wftui/wftui/core/site/content"
)

// workspaceFilter is the XML of META-INF/vault/filter.xml: the subtrees that a package is about.
type workspaceFilter struct {
	XMLName xml.Name    `xml:"workspaceFilter"`
	Version string      `xml:"version,attr"`
	Sets    []filterSet `xml:"filter"`
}

// filterSet is one subtree, and how it is installed.
type filterSet struct {
	Root  string       `xml:"root,attr"`
	Mode  importMode   `xml:"mode,attr,omitempty"`
	Rules []filterRule `xml:",any"`

	nodeRules, propertyRules []filterRule
}

// filterRule is an include or an exclude element.
type filterRule struct {
	XMLName         xml.Name
	Pattern         string `xml:"pattern,attr"`
	MatchProperties string `xml:"matchProperties,attr"`

	compiled *regexp2.Regexp
}

func (r filterRule) includes() bool { return r.XMLName.Local == "include" }

// importMode says what a package does to nodes that exist.
type importMode string

const (
	replaceMode          importMode = "replace"
	mergeMode            importMode = "merge"            // leaves an existing document as it is
	mergePropertiesMode  importMode = "merge_properties" // adds what is absent
	updateMode           importMode = "update"
	updatePropertiesMode importMode = "update_properties" // sets, and removes nothing
)

var importModes = []importMode{replaceMode, mergeMode, mergePropertiesMode, updateMode, updatePropertiesMode}

// patternTimeout stops a pattern that backtracks without end.
const patternTimeout = time.Second

// filter is a workspaceFilter whose roots are paths in the workspace. A nil filter includes everything.
type filter struct {
	file   *file
	prefix string // of the paths in the workspace, which patterns do not know of
	sets   []filterSet
	failed atomic.Pointer[error]
}

// readFilter returns nil for a filter without roots. The package goes to the node at.
func readFilter(f *file, at string) (*filter, error) {
	if f.size > maxTextBytes {
		return nil, f.invalid(errTooMuchText)
	}
	raw, err := f.readAll(nil)
	if err != nil {
		return nil, err
	}
	if raw, err = asUTF8(raw); err != nil {
		return nil, f.invalid(err)
	}
	var written workspaceFilter
	decoder := xml.NewDecoder(bytes.NewReader(raw))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err = decoder.Decode(&written)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, f.invalidAt(syntax.Line, errors.New("bad XML: "+syntax.Msg))
	} else if errors.Is(err, io.EOF) {
		err = errCutShort
	}
	for i := 0; err == nil && i < len(written.Sets); i++ {
		err = written.Sets[i].prepare(at)
	}
	if err != nil {
		return nil, f.invalid(err)
	} else if len(written.Sets) == 0 {
		return nil, nil
	}
	return &filter{file: f, prefix: strings.TrimSuffix(at, "/"), sets: written.Sets}, nil
}

func (s *filterSet) prepare(at string) (err error) {
	if s.Root, err = content.CleanPath(content.Join(at, strings.Trim(s.Root, "/"))); err != nil {
		return err
	}
	if s.Mode = importMode(strings.ToLower(string(s.Mode))); s.Mode == "" {
		s.Mode = replaceMode
	}
	if !slices.Contains(importModes, s.Mode) {
		return fmt.Errorf("the mode %.40q of %s is none of %v", s.Mode, s.Root, importModes)
	}
	for _, rule := range s.Rules {
		if !rule.includes() && rule.XMLName.Local != "exclude" {
			return fmt.Errorf("the filter of %s holds <%.40s>, where only <include> and <exclude> belong", s.Root, rule.XMLName.Local)
		}
		// Patterns are Java's, which may look ahead.
		if rule.compiled, err = regexp2.Compile(`\A(?:` + rule.Pattern + `)\z`); err != nil {
			return fmt.Errorf("the pattern %.200q is not a regular expression: %w", rule.Pattern, err)
		}
		rule.compiled.MatchTimeout = patternTimeout
		if strings.EqualFold(rule.MatchProperties, "true") {
			s.propertyRules = append(s.propertyRules, rule)
		} else {
			s.nodeRules = append(s.nodeRules, rule)
		}
	}
	return nil
}

func (f *filter) roots() (roots []string) {
	for _, set := range f.sets {
		roots = append(roots, set.Root)
	}
	return roots
}

// setOf returns the first set whose root is at or above a path, or nil.
func (f *filter) setOf(path string) *filterSet {
	for i := range f.sets {
		if content.Within(path, f.sets[i].Root) {
			return &f.sets[i]
		}
	}
	return nil
}

func (f *filter) isAboveRoot(path string) bool {
	return slices.ContainsFunc(f.sets, func(set filterSet) bool { return set.Root != path && content.Within(set.Root, path) })
}

// including returns the set that includes a node, or nil.
func (f *filter) including(path string) *filterSet {
	if set := f.setOf(path); set != nil && f.passes(set.nodeRules, path) {
		return set
	}
	return nil
}

// passes goes by the last rule that matches. A path that none matches gets the opposite of the first.
func (f *filter) passes(rules []filterRule, path string) bool {
	for _, rule := range slices.Backward(rules) {
		if f.failed.Load() != nil {
			return false
		}
		matches, err := rule.compiled.MatchString(cmp.Or(strings.TrimPrefix(path, f.prefix), "/"))
		if err != nil {
			f.failed.Store(new(f.file.invalid(fmt.Errorf("the pattern %.200q takes too long on %s", rule.Pattern, path))))
		}
		if matches {
			return rule.includes()
		}
	}
	return len(rules) == 0 || !rules[0].includes()
}

// failure returns why the filter's answers cannot be trusted, or nil.
func (f *filter) failure() error {
	if f == nil || f.failed.Load() == nil {
		return nil
	}
	return *f.failed.Load()
}
