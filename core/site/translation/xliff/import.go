package xliff

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

// Import returns the edits that put a translation into the language copy at path. It must
// translate every text of source, the copy's untranslated revision, and no other.
func Import(path string, source *content.Node, written string) ([]content.Edit, error) {
	translated, err := match(path, source, written)
	if err != nil {
		return nil, fault.Invalid.New("the XLIFF was refused: %v", err)
	}
	var edits []content.Edit
	for _, t := range translated {
		if at := content.Join(path, t.Path); len(edits) == 0 || edits[len(edits)-1].Path != at {
			edits = append(edits, content.Edit{Op: content.OpSet, Path: at, Props: content.Properties{}})
		}
		props := edits[len(edits)-1].Props
		value, begun := props[t.Property]
		if !begun {
			value = source.Find(t.Path).Props[t.Property]
			value.Items = slices.Clone(value.Items)
		}
		value.Items[t.Item] = t.Value
		props[t.Property] = value
	}
	return edits, nil
}

func match(path string, source *content.Node, written string) (translated []prose.Text, err error) {
	parsed, err := parse(written)
	if err != nil {
		return nil, err
	}
	file, language := parsed.Files[0], source.Body().Props[LanguageProp].Text()
	if file.Original != path {
		return nil, fmt.Errorf("it is for %.200q, not for %s", file.Original, path)
	}
	if !strings.HasPrefix(strings.ToLower(file.Language)+"-", strings.ToLower(language)+"-") {
		return nil, fmt.Errorf("its target language is %.20q, not %s", file.Language, language)
	}
	given, byID := file.Body.appendUnits(nil), map[string]translatedUnit{}
	for _, t := range given {
		byID[t.ID] = t
	}
	units := unitsOf(source)
	for _, u := range units {
		t, found := byID[u.id]
		if !found {
			return nil, fmt.Errorf("the unit %s is missing", u.id)
		}
		if u.Value, err = u.translate(t); err != nil {
			return nil, fmt.Errorf("the unit %s %w", u.id, err)
		}
		translated = append(translated, u.Text)
	}
	if len(given) > len(units) {
		return nil, fmt.Errorf("it has %d units, but the page has %d texts", len(given), len(units))
	}
	return translated, nil
}

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (u unit) translate(t translatedUnit) (string, error) {
	if (unit{pieces: t.Source}).words() != u.words() {
		return "", errors.New("has another source than the page; export the XLIFF again")
	}
	if (unit{pieces: t.Target}).words() == "" {
		return "", errors.New("has no translation in its <target>")
	}
	var out strings.Builder
	used := map[int]bool{0: true}
	for _, p := range t.Target {
		switch id, _ := strconv.Atoi(p.text); {
		case !p.markup && u.HTML:
			out.WriteString(htmlEscaper.Replace(p.text))
		case !p.markup:
			out.WriteString(p.text)
		case id < 1 || id > len(u.pieces) || !u.pieces[id-1].markup || used[id]:
			return "", fmt.Errorf("has an unknown or repeated placeholder %.10q", p.text)
		case !used[u.pieces[id-1].closes]:
			return "", fmt.Errorf("has the placeholder %d before %d, which it ends", id, u.pieces[id-1].closes)
		default:
			used[id] = true
			out.WriteString(u.pieces[id-1].text)
		}
	}
	for i, p := range u.pieces {
		if p.markup && !used[i+1] {
			return "", fmt.Errorf("lacks the placeholder %d, which stands for %.60s", i+1, p.text)
		}
	}
	if !u.HTML && prose.LooksLikeHTML(out.String()) {
		return "", errors.New("is plain text, so its translation cannot start with a tag")
	}
	return out.String(), nil
}
