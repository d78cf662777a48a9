package bulk

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// authoringAddress finds the path in the address of one of AEM's consoles: after /editor.html or
// /sites.html, after the # of the classic editor and of CRXDE, or as the item of a properties dialog.
var authoringAddress = regexp.MustCompile(`(?i)(?:\.html|#|[?&]item=)((?:/|%2F)(?:content|conf)(?:/|%2F)[^?#&]*)`)

// pathOfAddress returns the node that an address copied from a browser shows. Any other cell stays
// as it is, since a URL can be a payload of its own. Selectors are not guessed at: /a.old.html must
// not select /a.
func pathOfAddress(cell string, exists func(path string) bool) string {
	isPlainPath := strings.HasPrefix(cell, "/") && !strings.ContainsAny(cell, ".?#%")
	if isPlainPath || exists(cell) {
		return cell
	}
	escaped := ""
	inConsole := authoringAddress.FindStringSubmatch(cell)
	if inConsole != nil {
		escaped = inConsole[1]
	} else if address, err := url.Parse(cell); err == nil && strings.HasPrefix(address.Path, "/content/") {
		escaped = address.EscapedPath()
	}
	unescaped, err := url.PathUnescape(escaped)
	if err != nil {
		return cell
	}
	path, err := content.CleanPath(unescaped)
	if err != nil {
		return cell
	}
	switch page := strings.TrimSuffix(path, ".html"); {
	case exists(path):
		return path
	case exists(page) || inConsole != nil:
		return page
	default:
		return cell
	}
}
