package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
)

// goType matches where the YAML library names the type that it was filling, which means nothing to a user.
var goType = regexp.MustCompile(` (in type|into) \S*(config\.|map\[|\[\]string)\S*`)

var plainWords = strings.NewReplacer(
	"yaml: ", "", "construct errors: ", "", "cannot construct !!str", "a list or a map belongs in place of",
	"cannot construct !!seq", "a list does not belong here", "cannot construct !!map", "a map does not belong here")

// readList reads a file that maps names to entries, and turns each into items.
func readList[Entry any](source, example string, itemsOf func(name string, entry Entry) ([]item, error)) (items []item, _ error) {
	var documents []map[string]Entry
	if err := yaml.Load([]byte(source), &documents, yaml.WithAllDocuments(), yaml.WithKnownFields()); err != nil {
		return nil, fmt.Errorf("%s; write entries such as %s", plainWords.Replace(goType.ReplaceAllString(err.Error(), "")), example)
	}
	for _, document := range documents {
		for _, name := range slices.Sorted(maps.Keys(document)) {
			some, err := itemsOf(name, document[name])
			if err != nil {
				return nil, fmt.Errorf("under %.200q: %w", name, err)
			}
			items = append(items, some...)
		}
	}
	return items, nil
}

func readUsers(_, source string) ([]item, error) {
	return readList(source, "editor: {email: editor@example.com, groups: [reviewers]}", func(name string, entry *userEntry) ([]item, error) {
		entry = cmp.Or(entry, &userEntry{})
		user := principal{name: name, kind: access.User, email: entry.Email, disabled: entry.Disabled}
		if entry.Service {
			user.kind = access.Service
		}
		items, err := user.with(slices.DeleteFunc(entry.Groups, func(group string) bool { return group == access.Everyone }))
		if err != nil {
			return nil, err
		}
		for _, line := range entry.Keys {
			parsed, err := access.ParseKeyOrFingerprint(line)
			if err != nil {
				return nil, err
			}
			items = append(items, key{name, parsed})
		}
		return items, nil
	})
}

func readGroups(_, source string) ([]item, error) {
	return readList(source, "legal: {email: legal@example.com, groups: [reviewers]}", func(name string, entry *groupEntry) ([]item, error) {
		entry = cmp.Or(entry, &groupEntry{})
		return principal{name: name, kind: access.Group, email: entry.Email}.with(entry.Groups)
	})
}

// with checks a principal, and returns it with its memberships.
func (p principal) with(groups []string) (items []item, err error) {
	if p.email != "" {
		if p.email, err = mail.ParseAddress(p.email); err != nil {
			return nil, err
		}
	}
	for _, group := range groups {
		items = append(items, membership{p.name, group})
	}
	return append(items, p), access.CheckName(p.name)
}

func readGrants(_, source string) ([]item, error) {
	return readList(source, "content-authors: {write: [/content/site]}", func(holder string, rights map[string][]string) (items []item, _ error) {
		for _, right := range slices.Sorted(maps.Keys(rights)) {
			for _, path := range rights[right] {
				parsed, err := access.ParseGrant(right, path)
				if err != nil {
					return nil, err
				}
				items = append(items, grant{holder, parsed})
			}
		}
		return items, nil
	})
}

func readProtections(_, source string) ([]item, error) {
	return readList(source, "/content/site/legal: [legal-review]", func(path string, models []string) ([]item, error) {
		for i, name := range models {
			models[i] = model.CanonicalID(strings.TrimSpace(name))
		}
		checked, err := gate.NewProtection(path, models)
		return []item{protection(checked)}, err
	})
}
