package workspace

import (
	"errors"
	"net/url"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// PreviewSettings give each task a link to the team's own preview site.
type PreviewSettings struct {
	URL  string `yaml:"url"`  // with {path}, and perhaps {revision}
	From string `yaml:"from"` // the content path that is the site's top
}

func (p PreviewSettings) check() error {
	if p == (PreviewSettings{}) {
		return nil
	}
	if p.From != "" && !strings.HasPrefix(p.From, "/") {
		return errors.New("from takes a content path, such as /content/site")
	}
	address, err := url.Parse(p.expand("/page", "revision"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || !strings.Contains(p.URL, "{path}") {
		return errors.New("url takes an address with {path}, such as https://preview.example.com{path}.html")
	}
	return nil
}

// link returns the address of a page's preview, or "" if the site has none.
func (p PreviewSettings) link(path, revision string) string {
	top := strings.TrimSuffix(p.From, "/")
	if p.URL == "" || top != "" && !content.Within(path, top) {
		return ""
	}
	return p.expand(strings.TrimPrefix(path, top), revision)
}

func (p PreviewSettings) expand(path, revision string) string {
	escaped := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), "&", "%26")
	return strings.NewReplacer("{path}", escaped, "{revision}", revision).Replace(p.URL)
}
