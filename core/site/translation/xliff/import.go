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

// Import returns the translated value of each property that has text, and the copy's new mark. The
// translation must cover every text that Export asks for, and no other.
func (j Job) Import(written string) (map[Place]content.Value, error) {
	bodies := j.bodies()
	units := j.units(bodies)
	texts, err := j.match(units, j.memory(bodies), written)
	if err != nil {
		return nil, fault.Invalid.New("the XLIFF was refused: %v", err)
	}
	values, blocks := map[Place]content.Value{}, map[string]string{}
	for i, u := range units {
		if u.isBlock() {
			blocks[u.id] = texts[i]
			continue
		}
		value, begun := values[u.Place]
		if !begun {
			value = j.Source.Find(u.Path).Props[u.Property]
			value.Items = slices.Clone(value.Items)
		}
		value.Items[u.item] = texts[i]
		values[u.Place] = value
	}
	merged, origins := bodies.merged(blocks)
	mark := withOrigins(j.Source.Body().Props[content.TranslatedProp].Text(), origins, len(bodies.source.blocks))
	values[Place{content.ContentName, content.MarkdownProp}] = content.String(merged)
	values[Place{content.ContentName, content.TranslatedProp}] = content.String(mark)
	return values, nil
}

// match returns each unit's translation.
func (j Job) match(units []unit, memory memory, written string) (texts []string, err error) {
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
	matched := 0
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

// isUnchangedIn reports whether a target repeats the source. Such a block is kept as it was written,
// with its line breaks and with any syntax that only the site's generator knows.
func (u unit) isUnchangedIn(target inline) bool {
	if len(target) != len(u.pieces) {
		return false
	}
	for i, p := range u.pieces {
		if p.markup {
			p = piece{text: strconv.Itoa(i + 1), markup: true}
		}
		if target[i] != p {
			return false
		}
	}
	return true
}

// quoteAfter returns the quotation mark of the title that follows a placeholder, or for 0 begins the unit; or "".
func (u unit) quoteAfter(id int) string {
	if id == len(u.pieces) {
		return ""
	}
	return u.pieces[id].quote
}

func (u unit) translate(t translatedUnit) (string, error) {
	if (unit{pieces: t.Source}).words() != u.words() {
		return "", errors.New("has another source than the page; export the XLIFF again")
	}
	if (unit{pieces: t.Target}).words() == "" {
		return "", errors.New("has no translation in its <target>")
	}
	if u.isBlock() && u.isUnchangedIn(t.Target) {
		return u.value(), nil
	}
	var out strings.Builder
	var lastMarkup string
	quote := u.quoteAfter(0)
	used := map[int]bool{0: true}
	for _, p := range t.Target {
		switch id, _ := strconv.Atoi(p.text); {
		case !p.markup && quote != "":
			out.WriteString(prose.EscapeTitle(quote, p.text))
		case !p.markup && u.syntax == markdown:
			out.WriteString(prose.EscapeMarkdown(lastMarkup, p.text))
		case !p.markup && u.syntax == htmlInMarkdown:
			out.WriteString(prose.EscapeHTMLInMarkdown(p.text))
		case !p.markup && u.syntax == richText:
			out.WriteString(htmlEscaper.Replace(p.text))
		case !p.markup:
			out.WriteString(p.text)
		case id < 1 || id > len(u.pieces) || !u.pieces[id-1].markup || used[id]:
			return "", fmt.Errorf("has an unknown or repeated placeholder %.10q", p.text)
		case !used[u.pieces[id-1].closes]:
			return "", fmt.Errorf("has the placeholder %d before %d, which it ends", id, u.pieces[id-1].closes)
		default:
			used[id], lastMarkup, quote = true, u.pieces[id-1].text, u.quoteAfter(id)
			out.WriteString(lastMarkup)
		}
	}
	for i, p := range u.pieces {
		if p.markup && !used[i+1] {
			return "", fmt.Errorf("lacks the placeholder %d, which stands for %.60s", i+1, p.text)
		}
	}
	if u.syntax == markdown {
		return strings.TrimSpace(out.String()), nil
	}
	if u.syntax == plain && prose.LooksLikeHTML(out.String()) {
		return "", errors.New("is plain text, so its translation cannot start with a tag")
	}
	return out.String(), nil
}
