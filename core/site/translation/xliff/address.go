package xliff

import (
	"maps"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// WithOwnAddress returns an original's jcr:content in which an address that the front matter fixes starts
// with the copy's language. Otherwise the generator would build the copy over its original.
func WithOwnAddress(original *content.Node, sourceLanguage, language string) *content.Node {
	body := *original.Body()
	body.Props = content.Properties{}
	maps.Copy(body.Props, original.Body().Props)
	if language == "" || !original.IsMarkdown() {
		return &body
	}
	for _, name := range []string{"permalink", "url"} {
		address := body.Props[name].Text()
		if rest, named := strings.CutPrefix(address, "/"+strings.ToLower(sourceLanguage)+"/"); named {
			address = "/" + rest
		}
		if strings.HasPrefix(address, "/") {
			body.Props[name] = content.String("/" + strings.ToLower(language) + address)
		}
	}
	return &body
}
