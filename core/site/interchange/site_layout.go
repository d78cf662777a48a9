package interchange

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// generator is how a project of a site generator is known, and what the generator writes into it. No
// general rule tells such output from a folder of pages.
type generator struct {
	settings []string // one of these files marks such a project
	common   []string // so does one of these, which other programs use too, beside one of the folders
	folders  []string
	output   []string
}

var generators = []generator{{
	settings: []string{"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config/_default/hugo.toml", "config/_default/config.toml", "config/_default/hugo.yaml"},
	common:   []string{"config.toml", "config.yaml", "config.yml"},
	folders:  []string{"archetypes", "content"},
	output:   []string{"public", "resources"},
}, {
	settings: []string{"_config.yml", "_config.yaml", "_config.toml"},
	output:   []string{"_site", "vendor"},
}}

// generatorOf returns the zero generator unless f is the top of a project.
func generatorOf(f *folder) generator {
	hasFile := func(name string) bool { return f.find(name) != nil }
	hasFolder := func(name string) bool { return f.folder(name) != nil }
	for _, g := range generators {
		if slices.ContainsFunc(g.settings, hasFile) || slices.ContainsFunc(g.common, hasFile) && slices.ContainsFunc(g.folders, hasFolder) {
			return g
		}
	}
	return generator{}
}

var (
	// toolFolders belong to editors, CI, hosts, caches and keys. Other hidden folders, such as .vitepress, belong to the site.
	toolFolders = regexp.MustCompile(`(?i)^(node_modules|__pycache__|\.(.*cache|te?mp|venv|env|tox|bundle|yarn|pnpm-store|next|nuxt|astro|docusaurus|svelte-kit|quarto|` +
		`github|gitlab|gitea|forgejo|circleci|husky|devcontainer|vscode|idea|obsidian|trash|hg|deploy_git|netlify|vercel|wrangler|firebase|terraform|` +
		`ssh|aws|azure|gcloud|gnupg|kube|docker|config|local))$`)
	// secretNames are left out wherever they are, and secretWords in what is hidden.
	secretNames = regexp.MustCompile(`(?i)\.env$|^\.env\b|^id_(rsa|dsa|ecdsa|ed25519)$|priv.*\.(pem|key)$|\.(p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate(\.backup)?)$`)
	secretWords = regexp.MustCompile(`(?i)secret|credential|passw|token|ftp|(^|[^a-z])(env|keys?|auth|local|private|vault|yarnrc)([^a-z]|$)`)
	// secretsOfProjects are left out at the top of a project. Further down, such a name is rather an example or a site's data.
	secretsOfProjects = regexp.MustCompile(`(?i)(secret|credential|service.?account).*\.(json|ya?ml|toml|ini)$|\.(pem|key)$`)
	publicKeys        = regexp.MustCompile(`(?i)(pub|gpg|pgp).*\.(pem|key)$`)
	// themeFiles hold no secret even if they are called tokens.css or key.svg.
	themeFiles = regexp.MustCompile(`(?i)\.(vue|svelte|[jt]sx|s?css|sass|less|styl|svg|png|jpe?g|gif|webp|avif|ico)$`)
	// hiddenSources are the hidden files that are known to be no key store: sources, settings, pictures and fonts.
	hiddenSources = regexp.MustCompile(`(?i).\.([cm]?[jt]sx?|vue|svelte|s?css|sass|less|styl|html?|njk|liquid|md|mdx|markdown|txt|xml|ya?ml|toml|json[c5]?|` +
		`svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|webmanifest|pdf)$|` +
		`^\.(htaccess|nojekyll|pages|domains|editorconfig|nvmrc|browserslistrc|babelrc|postcssrc|tool-versions|[a-z]+-version|[a-z]+ignore)$`)
)

// outputOfHiddenFolders is what VitePress and VuePress write into their own folders.
var outputOfHiddenFolders = []string{"dist", "cache"}

const wellKnownFolder = ".well-known" // is served as it is

func isHidden(name string) bool { return strings.HasPrefix(name, ".") && name != wellKnownFolder }

// trim removes from a site what is no part of it, and folders without files. It returns the names of what it left out.
func (f *folder) trim(inHidden bool) (leftOut []string) {
	output := generatorOf(f).output
	if isHidden(f.name) {
		output = outputOfHiddenFolders
	}
	f.files = slices.DeleteFunc(f.files, func(file *file) bool {
		if isSiteFile(file.name, inHidden) && !f.isProjectSecret(file.name) {
			return false
		}
		leftOut = append(leftOut, file.relative())
		return true
	})
	f.folders = slices.DeleteFunc(f.folders, func(sub *folder) bool {
		hidden := inHidden || isHidden(sub.name)
		if toolFolders.MatchString(sub.name) || slices.Contains(output, sub.name) || hidden && secretWords.MatchString(sub.name) {
			leftOut = append(leftOut, sub.relative())
			return true
		}
		leftOut = append(leftOut, sub.trim(hidden)...)
		return len(sub.files)+len(sub.folders) == 0
	})
	return leftOut
}

// isSiteFile takes a hidden file only if it is known to be harmless, since that is where programs keep secrets.
func isSiteFile(name string, inHidden bool) bool {
	isBackup := strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") || strings.HasPrefix(name, ".#")
	switch {
	case isBackup || secretNames.MatchString(name):
		return false
	case inHidden || isHidden(name):
		return hiddenSources.MatchString(name) && (themeFiles.MatchString(name) || !secretWords.MatchString(name))
	}
	return true
}

func (f *folder) isProjectSecret(name string) bool {
	return secretsOfProjects.MatchString(name) && !publicKeys.MatchString(name) && (f.parent == nil || generatorOf(f).settings != nil)
}

// mayBeSecret reports whether a site would leave a file out for its name. A link to it must not bring it in under another.
func (f *file) mayBeSecret() bool {
	inHidden := false
	for above := f.folder; above.parent != nil; above = above.parent {
		inHidden = inHidden || isHidden(above.name)
	}
	return !isSiteFile(f.name, inHidden) || f.folder.isProjectSecret(f.name)
}

// holdsMarkdown does not look at what is hidden, or installed.
func (f *folder) holdsMarkdown() bool {
	return slices.ContainsFunc(f.files, func(f *file) bool { return content.IsMarkdownFile(f.name) && !isHidden(f.name) }) ||
		slices.ContainsFunc(f.folders, func(sub *folder) bool {
			return !isHidden(sub.name) && !toolFolders.MatchString(sub.name) && sub.holdsMarkdown()
		})
}

// isBundle reports whether a folder is one page with its files, as Hugo's leaf bundles are.
func (f *folder) isBundle() bool {
	return slices.ContainsFunc(f.files, func(f *file) bool { return content.IsIndexFile(f.name) && !strings.HasPrefix(f.name, "_") })
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
