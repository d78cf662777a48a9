package prose

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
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
	settings = []string{"id", "type", "titleType", "layout", "template", "slug", "translationKey", "textIsRich", "linkTarget"}
	// addressNames hold an address, however that looks.
	addressNames = []string{"url", "permalink", "aliases", "redirect_from"}
	// addresses finds those among words.
	addresses = regexp.MustCompile(strings.Join([]string{
		`\b(?:https?://|mailto:)[^\s<>"]+`,
		`\]\([^)\s]*|(?m:^\[[^\]\n]+\]: *\S+)|\b(?:href|src)="[^"]*`, // a link in a property that is read as plain text
		`(?:^|[\s("])\.{0,2}/[^\s<>"]+`,                              // a path that starts as one
		`[\w.-]+/[\w./-]+\.[A-Za-z]\w{1,4}\b`,                        // a path to a file
	}, "|"))
	// lonePath matches a value that is one relative path, file name or anchor.
	lonePath   = regexp.MustCompile(`^(?:\S*/\S*|#\S+|\S+\.[A-Za-z]\w{1,4})$`)
	escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;").Replace
)

// isKey reports whether a property names one of Hugo's menu entries or page resources for the site's code.
// A page's own parent is another page's title, and changes with that.
func isKey(node *content.Node, name string) bool {
	_, isResource := node.Props["src"]
	return node.Name != content.ContentName && (name == "parent" || name == "identifier" || name == "name" && isResource)
}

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
		if value.Type != content.TypeString || !holdsText(name) || isKey(node, name) {
			continue
		}
		before := total
		value.Items = slices.Clone(value.Items)
		for i, item := range value.Items {
			replaced, count, err := r.inValue(node.Props, name, item)
			if err != nil {
				return nil, 0, err
			}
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

func (r *Replacer) inValue(props content.Properties, name, value string) (replaced string, count int, err error) {
	switch written := notationOf(props, name, value); {
	case written == inHTML:
		replaced, count = r.inHTML(value)
	case !strings.Contains(value, r.Find) && !strings.Contains(value, r.findWithEntities()) && (!r.isPhrase() || !strings.Contains(Unwrap(value), r.Find)):
		replaced = value
	case written == inMarkdown && (!r.changesAddresses() || r.isPhrase()) && isTangled(text.UnixLines(value)):
		err = fault.Invalid.New("the page's Markdown has too much markup in one place to tell its words from it; edit its file")
	case written == inMarkdown:
		return r.inMarkdown(value)
	case !r.changesAddresses() && isAddress(name, value):
		replaced = value
	default:
		replaced, count = r.inText(value)
	}
	return replaced, count, err
}

// isAddress takes a title or a tag such as Node.js or CI/CD for words.
func isAddress(name, value string) bool {
	isWorded := strings.Contains(name, ":") || name == "tags" || name == "categories" || slices.Contains(worded, name)
	return slices.Contains(addressNames, name) || !isWorded && lonePath.MatchString(value)
}

// replaceAll leaves the text alone once too much has been added. Properties then fails.
func (r *Replacer) replaceAll(words string) (replaced string, count int) {
	count = strings.Count(words, r.Find)
	r.added += count * max(0, len(r.With)-len(r.Find))
	if r.added > maxAdded {
		return words, 0
	}
	return strings.ReplaceAll(words, r.Find, r.With), count
}

func (r *Replacer) changesAddresses() bool { return strings.Contains(r.Find, "/") }

func (r *Replacer) inText(words string) (replaced string, count int) {
	if r.changesAddresses() || !strings.Contains(words, r.Find) {
		return r.replaceAll(words)
	}
	return around(addresses, words, r.replaceAll)
}

// around replaces in all of a source but what a pattern matches.
func around(spared *regexp.Regexp, source string, replace func(string) (string, int)) (replaced string, total int) {
	var out strings.Builder
	done := 0
	for _, match := range append(spared.FindAllStringIndex(source, -1), []int{len(source), len(source)}) {
		words, count := replace(source[done:match[0]])
		out.WriteString(words + source[match[0]:match[1]])
		done, total = match[1], total+count
	}
	return out.String(), total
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
		isLink := a.Key == "href" || a.Key == "src"
		if a.Key == "alt" || a.Key == "title" || isLink && r.changesAddresses() {
			replaced, count := r.inText(a.Val)
			attributes[i].Val, total = replaced, total+count
		}
	}
	return total
}
