package content

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Properties of what was imported from a folder of Markdown, which is published as the files it came from.
const (
	SiteFileProp    = "site:file"        // the file's name, or SiteFolder
	FrontMatterProp = "site:frontMatter" // all that comes before the body, as it was written
	MarkdownProp    = "site:body"
	ImportedProp    = "site:imported"   // the hash of the file that was last imported
	UnreadableProp  = "site:unreadable" // why the front matter has given no properties
	ExecutableProp  = "site:executable" // of an asset; absent if its file has never been known to be so

	SiteFolder = "."
)

var markdownExtensions = []string{".md", ".markdown", ".mdown", ".mkd", ".mdx"}

// IsMarkdownFile goes by a file's name.
func IsMarkdownFile(name string) bool {
	extension := path.Ext(name)
	return extension != path.Base(name) && slices.Contains(markdownExtensions, strings.ToLower(extension))
}

// IsIndexFile reports whether a file is the page of its folder.
func IsIndexFile(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return IsMarkdownFile(name) && (stem == "index" || stem == "_index")
}

// PageOfFile returns the path of the page that a Markdown file becomes.
func PageOfFile(file string) string {
	if IsIndexFile(Name(file)) {
		return Parent(file)
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// SiteFilesOf returns the usual names of the files that become a page.
func SiteFilesOf(page string) (files []string) {
	for _, extension := range markdownExtensions {
		files = append(files, page+extension, Join(page, "index"+extension), Join(page, "_index"+extension))
	}
	return files
}

// IsMarkdown reports whether n is a page that came from a Markdown file.
func (n *Node) IsMarkdown() bool {
	return n.Type == PageType && IsMarkdownFile(n.Body().Props[SiteFileProp].Text())
}

// IsMarkdownCopy reports whether n is the language copy of a Markdown page.
func (n *Node) IsMarkdownCopy() bool {
	return n.IsMarkdown() && n.Body().Props[OriginalProp].Text() != ""
}

// IsCopiedFile reports whether n is a site's file that was copied for a language copy.
func (n *Node) IsCopiedFile() bool {
	props := n.Body().Props
	return n.Type == AssetType && props[SiteFileProp].Text() != "" && props[SourceProp].Text() != ""
}

// IsSiteFolder reports whether n is a folder of a site that has no page of its own.
func (n *Node) IsSiteFolder() bool { return n.Body().Props[SiteFileProp].Text() == SiteFolder }

// SiteFile returns the file that the document at this path stands for, which is "" for a folder.
// The name follows the path, so a move or a copy gets a file of its own and no property leads elsewhere.
func (n *Node) SiteFile(at string) (file string, inSite bool) {
	name := n.Body().Props[SiteFileProp].Text()
	switch _, _, hasBytes := n.File(); {
	case name == "" || at == "/":
		return "", false
	case n.IsMarkdown() && IsIndexFile(name):
		return Join(at, name), true
	case n.IsMarkdown():
		return at + path.Ext(name), true
	case hasBytes:
		return at, true
	default: // a folder has no content, which would otherwise vanish from public under the name of a publication
		return "", name == SiteFolder && n.Child(ContentName) == nil
	}
}

// CheckSettable refuses a property of a page's jcr:content that its file could not take.
func (n *Node) CheckSettable(property string) error {
	cause := n.Props[UnreadableProp].Text()
	if cause == "" || strings.Contains(property, ":") && property != TitleProp {
		return nil
	}
	return fmt.Errorf("%s cannot be written into the page's file, since %s; edit the file", property, cause)
}

var openingHeading = regexp.MustCompile(`^\s*# +([^\r\n]+)`)

// markdownTitle returns the front matter's title, or else the heading that the body opens with.
func markdownTitle(props Properties) string {
	if title := props["title"].Text(); title != "" {
		return title
	}
	if heading := openingHeading.FindStringSubmatch(props[MarkdownProp].Text()); heading != nil {
		return strings.TrimSpace(heading[1])
	}
	return ""
}
