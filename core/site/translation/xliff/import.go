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

// Import returns the translated value of each property that has text. The translation must cover
// every text that Export asks for, and no other.
func (j Job) Import(written string) (map[Place]content.Value, error) {
	units := j.units()
	texts, err := j.match(units, written)
	if err != nil {
		return nil, fault.Invalid.New("the XLIFF was refused: %v", err)
	}
	values := map[Place]content.Value{}
	for i, u := range slices.Backward(units) { // so that a block's place in its body still holds
		value, begun := values[u.Place]
		if !begun {
			value = j.Source.Find(u.Path).Props[u.Property]
			value.Items = slices.Clone(value.Items)
		}
		value.Items[u.item] = value.Items[u.item][:u.start] + texts[i] + value.Items[u.item][u.end:]
		values[u.Place] = value
	}
	if j.keepsBody(units, texts) {
		delete(values, Place{content.ContentName, content.MarkdownProp})
	}
	return values, nil
}

// keepsBody reports whether neither the original nor the translation changes a Markdown body. The copy's
// then stays whole, with what its editors have done between the blocks, such as to an example.
func (j Job) keepsBody(units []unit, texts []string) bool {
	var translated, present []string
	for i, u := range units {
		if u.isBlock() {
			translated = append(translated, texts[i])
		}
	}
	for _, u := range unitsOf(j.Present) {
		if u.isBlock() {
			present = append(present, u.value())
		}
	}
	return j.isBodyAsTranslated() && slices.Equal(translated, present)
}

// match returns each unit's translation.
func (j Job) match(units []unit, written string) (texts []string, err error) {
	parsed, err := parse(written)
	if err != nil {
		return nil, err
	}
	file, language := parsed.Files[0], j.Source.Body().Props[LanguageProp].Text()
	if file.Original != j.Path {
		return nil, fmt.Errorf("it is for %.200q, not for %s", file.Original, j.Path)
	}
	if !strings.HasPrefix(strings.ToLower(file.Language)+"-", strings.ToLower(language)+"-") {
		return nil, fmt.Errorf("its target language is %.20q, not %s", file.Language, language)
	}
	given, byID := file.Body.appendUnits(nil), map[string]translatedUnit{}
	for _, t := range given {
		byID[t.ID] = t
	}
	memory, matched := j.memory(), 0
	for _, u := range units {
		t, found := byID[u.id]
		if found {
			matched++
		}
		// A settled text that comes back empty or as it went stays as it is, with its editors' own markup.
		target := unit{pieces: t.Target}.words()
		if earlier, known := memory.of(u); known && j.Settled && (target == "" || target == earlier.words()) {
			texts = append(texts, earlier.value())
			continue
		} else if !found {
			return nil, fmt.Errorf("the unit %s is missing", u.id)
		}
		text, err := u.translate(t)
		if err != nil {
			return nil, fmt.Errorf("the unit %s %w", u.id, err)
		}
		texts = append(texts, text)
	}
	if len(given) > matched {
		return nil, fmt.Errorf("it has %d units, but only %d of them are the page's texts", len(given), matched)
	}
	return texts, nil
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
		case !p.markup && u.syntax == markdown:
			out.WriteString(escapeMarkdown(p.text))
		case !p.markup && u.syntax == htmlInMarkdown:
			out.WriteString(htmlInMarkdownEscaper.Replace(p.text))
		case !p.markup && u.syntax == richText:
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
	if u.syntax == markdown {
		return escapeBlockStart(out.String()), nil
	}
	if u.syntax == plain && prose.LooksLikeHTML(out.String()) {
		return "", errors.New("is plain text, so its translation cannot start with a tag")
	}
	return out.String(), nil
}
