package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// PackageFilters returns the filters of an AEM workflow package, or nil if the page at a path is none.
func PackageFilters(r storage.Reader, path string) *content.Node {
	if !content.Within(path, "/var") && !content.Within(path, "/etc") {
		return nil
	}
	path, _ = content.Split(path)
	return cmp.Or(repository.Node(r, path+"/jcr:content/vlt:definition/filter"), repository.Node(r, path+"/vlt:definition/filter"))
}

// PackageMembers returns what a workflow package's filters select. Each has a root, and stands for all at and
// below that which its rules let pass.
func PackageMembers(r storage.Reader, filters *content.Node, withdraw bool) (members []Member, err error) {
	deadline := time.Now().Add(rulesTimeout)
	for _, filter := range filters.Children {
		root, err := content.CleanPath(filter.Props["root"].Text())
		if err != nil {
			return nil, fault.Invalid.New("the workflow package's filter %s has no usable root: %v", filter.Name, err)
		}
		rules, err := parseRules(filter.Props["rules"].Items)
		if err != nil {
			return nil, err
		}
		chosen, err := Choose(r, root, true, withdraw)
		if err != nil {
			return nil, fmt.Errorf("the workflow package lists what is not here: %w", err)
		}
		for _, member := range chosen {
			passes, err := rules.pass(member.Path)
			if err != nil || len(rules) > 0 && time.Now().After(deadline) {
				return nil, fault.Invalid.New("the rules of the workflow package's filter for %s take too long", root)
			}
			if passes {
				members = append(members, member)
			}
		}
		if len(members) > repository.MaxPayloadDocuments {
			return nil, fault.Invalid.New("the workflow package has more than %d members; use `wftui release create`", repository.MaxPayloadDocuments)
		}
	}
	return members, nil
}

// rulesTimeout bounds a package's patterns, which are matched in the commit loop.
const rulesTimeout = time.Second

// packageRule is written as include:PATTERN or exclude:PATTERN, with a pattern of Java's.
type packageRule struct {
	includes bool
	pattern  *regexp2.Regexp
}

type packageRules []packageRule

func parseRules(written []string) (rules packageRules, err error) {
	for _, rule := range written {
		kind, source, _ := strings.Cut(rule, ":")
		pattern, err := regexp2.Compile(`\A(?:` + source + `)\z`)
		if err != nil || kind != "include" && kind != "exclude" {
			return nil, fault.Invalid.New("the workflow package's rule %.200q is neither include:PATTERN nor exclude:PATTERN", rule)
		}
		pattern.MatchTimeout = rulesTimeout
		rules = append(rules, packageRule{includes: kind == "include", pattern: pattern})
	}
	return rules, nil
}

// pass goes by the last rule that matches. A path that none matches gets the opposite of the first.
func (rules packageRules) pass(path string) (bool, error) {
	for _, rule := range slices.Backward(rules) {
		if matches, err := rule.pattern.MatchString(path); matches || err != nil {
			return rule.includes, err
		}
	}
	return len(rules) == 0 || !rules[0].includes, nil
}

// FreeName returns a name that no release has: the given one, or that with a number.
func FreeName(r storage.Reader, name string) string {
	free := name
	for number := 2; releases.Get(r, free) != nil; number++ {
		free = fmt.Sprint(name, "-", number)
	}
	return free
}
