package prose

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Replacer replaces text in what people read, and leaves markup and settings alone. Addresses change
// only if Find has a slash, so that a new product name breaks no link.
//
// One Replacer serves one page, since it counts what it adds.
type Replacer struct {
	Find, With string
	added      int // bytes
}

// maxAdded bounds the memory of a bulk run, which replaces in hundreds of pages at once.
const maxAdded = 1 << 20

var (
	// settings hold words for the site's code, although their names have no namespace.
	settings = []string{"id", "type", "titleType", "layout", "template", "slug", "textIsRich", "linkTarget"}
	// addresses finds a URL, a Markdown link's destination, and a value that is one path.
	addresses  = regexp.MustCompile(`\b(?:https?://|mailto:)[^\s<>"]+|\]\([^)\s]*|(?m:^\[[^\]]+\]: *\S+)|\b(?:href|src)="[^"]*|^/\S*$`)
	escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;").Replace
)

func holdsText(name string) bool {
	if !strings.Contains(name, ":") {
		return !slices.Contains(settings, name)
	}
	return name == content.MarkdownProp || name == "dc:title" || name == "dc:subject" || slices.Contains(worded, name) || slices.Contains(assetProse, name)
}

// Properties returns those of a node's own that change, and the number of replacements.
func (r *Replacer) Properties(node *content.Node) (changed content.Properties, total int, err error) {
	changed = content.Properties{}
	for name, value := range node.Props {
		if value.Type != content.TypeString || !holdsText(name) {
			continue
		}
		isRich, before := name == "text" && first(node.Props, "textIsRich") == "true", total
		value.Items = slices.Clone(value.Items)
		for i, item := range value.Items {
			replace := r.inText
			if name != content.MarkdownProp && (isRich || LooksLikeHTML(item)) {
				replace = r.inHTML
			}
			replaced, count := replace(item)
			value.Items[i], total = replaced, total+count
		}
		if total > before {
			changed[name] = value
		}
	}
	if r.added > maxAdded {
		return nil, 0, fault.Invalid.New("the replacements would add more than %d MiB, which is the limit", maxAdded>>20)
	}
	return changed, total, nil
}

// replaceAll leaves the text alone once too much has been added. Properties then fails.
func (r *Replacer) replaceAll(text string) (replaced string, count int) {
	count = strings.Count(text, r.Find)
	r.added += count * max(0, len(r.With)-len(r.Find))
	if r.added > maxAdded {
		return text, 0
	}
	return strings.ReplaceAll(text, r.Find, r.With), count
}

func (r *Replacer) changesAddresses() bool { return strings.Contains(r.Find, "/") }

func (r *Replacer) inText(text string) (replaced string, count int) {
	if r.changesAddresses() || !strings.Contains(text, r.Find) {
		return r.replaceAll(text)
	}
	var out strings.Builder
	done := 0
	for _, address := range append(addresses.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		words, found := r.replaceAll(text[done:address[0]])
		out.WriteString(words + text[address[0]:address[1]])
		done, count = address[1], count+found
	}
	return out.String(), count
}

// inHTML keeps each token that it does not change as it was written.
func (r *Replacer) inHTML(markup string) (replaced string, total int) {
	var out strings.Builder
	inCode := false
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		kind := tokens.Next()
		written := string(tokens.Raw())
		if kind == html.ErrorToken {
			return out.String() + written, total // a tag that was cut off
		}
		token, count := tokens.Token(), 0
		if kind == html.TextToken && !inCode {
			token.Data, count = r.inText(token.Data)
		} else {
			count = r.inAttributes(token.Attr)
		}
		switch {
		case count == 0:
			out.WriteString(written)
		case kind == html.TextToken:
			out.WriteString(escapeText(token.Data))
		default:
			out.WriteString(token.String())
		}
		total += count
		inCode = kind == html.StartTagToken && (token.Data == "script" || token.Data == "style")
	}
}

func (r *Replacer) inAttributes(attributes []html.Attribute) (total int) {
	for i, a := range attributes {
		isAddress := a.Key == "href" || a.Key == "src"
		if a.Key == "alt" || a.Key == "title" || isAddress && r.changesAddresses() {
			replaced, count := r.inText(a.Val)
			attributes[i].Val, total = replaced, total+count
		}
	}
	return total
}
