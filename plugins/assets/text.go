package assets

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/office"
	"github.com/wftui/wftui/plugins/assets/pdf"
	"github.com/wftui/wftui/plugins/sdk"
)

const (
	maxTextBytes   = 32 << 20 // that are extracted
	maxPhraseBytes = 512 << 10
	maxWordBytes   = 1 << 20
)

func extractText(ctx context.Context, a *asset, _ sdk.NoArgs) error {
	all, err := a.readText(ctx)
	if err != nil {
		return err
	}
	if strings.TrimSpace(all) == "" {
		a.removeRendition(content.TextName)
		return nil
	}
	file, err := a.storeFile(content.TextName, "text/plain", []byte(all))
	kept, complete := searchable(all)
	if !complete || len(all) >= maxTextBytes {
		a.job.Comment("The text is too long for all of it to be searchable")
	}
	props := file.Body().Props
	props[content.TextProp], props[content.SourceProp] = content.String(kept), content.String(a.source.Hash)
	a.putRendition(file)
	return err
}

func (a *asset) readText(ctx context.Context) (all string, err error) {
	mediaType, err := a.detect()
	switch {
	case err != nil:
	case mediaType == media.PDF:
		err = a.withPDF(ctx, func(document *pdf.Document) (err error) {
			all, err = pdfText(document)
			return badFile(err)
		})
	case mediaType == media.DOCX:
		err = a.withOffice(mediaType, func(document *office.Package) error {
			paragraphs, err := document.Everything()
			all = office.Text(paragraphs)
			return badFile(err)
		})
	case mediaType == media.PPTX:
		err = a.withOffice(mediaType, func(presentation *office.Package) error {
			slides, err := presentation.Slides()
			all = office.Text(slices.Concat(slides...))
			return badFile(err)
		})
	case mediaType.IsText():
		all, err = a.plainText()
	}
	return strings.ToValidUTF8(all[:min(len(all), maxTextBytes)], "\ufffd"), err
}

func pdfText(document *pdf.Document) (string, error) {
	// PDFium marks a hyphen that ends a line, and so the word can be made whole again.
	tidy := strings.NewReplacer("\r\n", "\n", "\x02", "", "\ufffe", "")
	var all strings.Builder
	for page := 0; page < document.Pages && all.Len() < maxTextBytes; page++ {
		onPage, err := document.Text(page)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&all, tidy.Replace(onPage))
	}
	return all.String(), nil
}

func (a *asset) plainText() (string, error) {
	stream, err := a.job.Open(a.source)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	all, err := io.ReadAll(io.LimitReader(text.Decode(stream), maxTextBytes))
	if !utf8.Valid(all) || strings.ContainsRune(string(all), utf8.RuneError) {
		a.job.Comment("The text is not UTF-8, so its words with accents will not be found")
	}
	return string(all), err
}

// searchable keeps the start of a long text as it is, and of the rest only the words that are new.
// The asset stays small that way, and every word is still found.
func searchable(all string) (kept string, complete bool) {
	if len(all) <= maxPhraseBytes {
		return all, true
	}
	cut := max(0, strings.LastIndexFunc(all[:maxPhraseBytes], unicode.IsSpace))
	seen := map[string]bool{}
	for word := range fulltext.Words(all[:cut]) {
		seen[word] = true
	}
	var more strings.Builder
	for word := range fulltext.Words(all[cut:]) {
		if seen[word] {
			continue
		}
		if more.Len()+len(word) > maxWordBytes {
			return all[:cut] + more.String(), false
		}
		seen[word] = true
		more.WriteString("\n" + word)
	}
	return all[:cut] + more.String(), true
}
