package prose

import (
	"net/url"
	"path"
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// fileWord finds a file's name where no parser would: in a shortcode, a srcset or the front matter.
var fileWord = regexp.MustCompile(`[^\s"'()<>\[\]{}=,]+\.[A-Za-z][A-Za-z0-9]{1,4}\b`)

// RelativeFiles returns where the files may lie that a Markdown page names by a relative address, as sorted paths
// from the page. An address leads from the page's file or, once a generator has made a folder of that, from the page.
func RelativeFiles(page *content.Node) []string { return slices.DeleteFunc(Files(page), path.IsAbs) }

// Files is RelativeFiles, with the absolute addresses too.
func Files(page *content.Node) (files []string) {
	var addresses []string
	for _, block := range Blocks(page) {
		addresses = append(addresses, block.Ref)
	}
	props := page.Body().Props
	for _, name := range []string{content.FrontMatterProp, content.MarkdownProp} {
		addresses = append(addresses, fileWord.FindAllString(props[name].Text(), -1)...)
	}
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Scheme != "" || parsed.Host != "" || parsed.Path == "" {
			continue
		}
		files = append(files, path.Clean(parsed.Path))
		if !path.IsAbs(parsed.Path) && !content.IsIndexFile(props[content.SiteFileProp].Text()) {
			files = append(files, path.Join("..", parsed.Path))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
