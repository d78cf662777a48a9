package interchange

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// generator is what a site generator keeps at the top of a project, beside the pages.
type generator struct {
	settings  []string // one of these files marks such a project
	common    []string // so does one of these, which other programs use too, beside one of the folders
	folders   []string
	output    []string // folders that it writes, which are left out
	templates []string // folders whose Markdown is no page, and may not even parse
}

var generators = []generator{{
	settings:  []string{"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config/_default/hugo.toml", "config/_default/config.toml", "config/_default/hugo.yaml"},
	common:    []string{"config.toml", "config.yaml"},
	folders:   []string{"archetypes", "content"},
	output:    []string{"public", "resources"},
	templates: []string{"archetypes", "assets", "layouts", "static", "themes", "_vendor"},
}, {
	settings:  []string{"_config.yml", "_config.yaml", "_config.toml"},
	output:    []string{"_site", "vendor"},
	templates: []string{"_includes", "_layouts"},
}}

// generatorOf returns the zero generator unless f is the top of a project.
func generatorOf(f *folder) generator {
	hasFile := func(name string) bool {
		_, found := f.find(strings.Split(name, "/")...)
		return found
	}
	hasFolder := func(name string) bool { return f.folders[name] != nil }
	for _, g := range generators {
		if slices.ContainsFunc(g.settings, hasFile) || slices.ContainsFunc(g.common, hasFile) && slices.ContainsFunc(g.folders, hasFolder) {
			return g
		}
	}
	return generator{}
}

// servedDotFiles are the hidden names that belong to a site. Others may hold secrets, as .env does.
var servedDotFiles = []string{".well-known", ".htaccess", ".nojekyll"}

// isNoPartOfSite reports whether a file or folder is hidden, an editor's backup or installed packages.
func isNoPartOfSite(name string) bool {
	return strings.HasPrefix(name, ".") && !slices.Contains(servedDotFiles, name) || name == "node_modules" ||
		strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

func (f *folder) holdsMarkdown() bool {
	for name := range f.files {
		if content.IsMarkdownFile(name) && !isNoPartOfSite(name) {
			return true
		}
	}
	for name, sub := range f.folders {
		if !isNoPartOfSite(name) && sub.holdsMarkdown() {
			return true
		}
	}
	return false
}

// isBundle reports whether a folder is one page with its files, as Hugo's leaf bundles are.
func (f *folder) isBundle() bool {
	for name := range f.files {
		if content.IsIndexFile(name) && !strings.HasPrefix(name, "_") {
			return true
		}
	}
	return false
}
