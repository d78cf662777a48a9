package config

import (
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
)

// userEntry and groupEntry are what users.yaml and groups.yaml have under each name.
type (
	userEntry struct {
		Email    string   `yaml:"email,omitempty"`
		Service  bool     `yaml:"service,omitempty"`
		Disabled bool     `yaml:"disabled,omitempty"`
		Groups   []string `yaml:"groups,omitempty,flow"`
		Keys     []string `yaml:"keys,omitempty"`
	}
	groupEntry struct {
		Email  string   `yaml:"email,omitempty"`
		Groups []string `yaml:"groups,omitempty,flow"`
	}
)

// lists is the four files that hold many items each.
type lists struct {
	users       map[string]*userEntry
	groups      map[string]*groupEntry
	grants      map[string]map[string][]string // paths by holder and right
	protections map[string][]string            // models by path
}

// keepFile makes Git keep a folder that is otherwise empty.
const keepFile = ".gitkeep"

// Export writes a workspace's configuration as files, the same ones every time.
func (c *Config) Export() (api.ExportedConfig, error) {
	exported := api.ExportedConfig{Files: api.ConfigFiles{}, Warnings: []string{}}
	l := lists{map[string]*userEntry{}, map[string]*groupEntry{}, map[string]map[string][]string{}, map[string][]string{}}
	for _, e := range c.sorted() {
		if l.take(e.item) {
			continue
		}
		exported.Files[e.file] = e.text()
		if e.id().kind == modelKind && hasPlainCredential(e.text()) {
			exported.Warnings = append(exported.Warnings, e.file+" seems to spell out a credential; move it to `secrets` in wftui.yaml before you commit the file")
		}
	}
	for name, list := range map[string]any{api.ConfigUsers: l.users, api.ConfigGroups: l.groups, api.ConfigGrants: l.grants, api.ConfigProtections: l.protections} {
		written, err := yaml.Dump(list, yaml.WithIndent(2), yaml.WithLineWidth(-1))
		if err != nil {
			return exported, err
		}
		exported.Files[name] = string(written)
	}
	for _, place := range api.ConfigPlaces {
		if strings.HasSuffix(place, "/") {
			exported.Files[place+keepFile] = ""
		}
	}
	return exported, nil
}

// take adds an item to its list, if it has one. A principal comes before its memberships and keys.
func (l lists) take(i item) bool {
	switch i := i.(type) {
	case principal:
		if i.kind == access.Group {
			l.groups[i.name] = &groupEntry{Email: i.email}
		} else {
			l.users[i.name] = &userEntry{Email: i.email, Service: i.kind == access.Service, Disabled: i.disabled}
		}
	case membership:
		if user := l.users[i.member]; user != nil {
			user.Groups = append(user.Groups, i.group)
		} else {
			l.groups[i.member].Groups = append(l.groups[i.member].Groups, i.group)
		}
	case key:
		l.users[i.user].Keys = append(l.users[i.user].Keys, i.String())
	case grant:
		if l.grants[i.holder] == nil {
			l.grants[i.holder] = map[string][]string{}
		}
		l.grants[i.holder][i.Right.String()] = append(l.grants[i.holder][i.Right.String()], i.Path)
	case protection:
		l.protections[i.Path] = i.Models
	default:
		return false
	}
	return true
}

// fileName returns where an id's file goes in a folder. An id with slashes gets folders of its own.
func fileName(folder, id string) string {
	parts := strings.Split(id, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
		if rest, hidden := strings.CutPrefix(parts[i], "."); hidden {
			parts[i] = "%2E" + rest
		}
	}
	return folder + strings.Join(parts, "/") + ".yaml"
}

var credentialLine = regexp.MustCompile(`(?im)(authorization|api-?key|token|password)["']?: .*$`)

// hasPlainCredential looks for a credential whose value is not worked out by an expression.
func hasPlainCredential(source string) bool {
	for _, line := range credentialLine.FindAllString(source, -1) {
		if !strings.Contains(line, "${") {
			return true
		}
	}
	return false
}
