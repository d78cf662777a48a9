package demo

import (
	"archive/zip"
	"context"
	"fmt"
	"image/png"
	"io"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
	fixtures "github.com/wftui/wftui/fixtures/demo"
)

// The document is no PDF, whose reader takes seconds to compile.
const pressReleasePath = content.AssetRoot + "/press/breakwater.docx"

func uploadPressRelease(ctx context.Context, client api.Client) error {
	const schemas, word = "http://schemas.openxmlformats.org/", "application/vnd.openxmlformats-officedocument.wordprocessingml."
	relations := func(targets ...[2]string) (xml string) {
		for _, t := range targets {
			xml += fmt.Sprintf(`<Relationship Id=%q Type="%sofficeDocument/2006/relationships/%s" Target=%q/>`, t[0], schemas, t[0], t[1])
		}
		return `<Relationships xmlns="` + schemas + `package/2006/relationships">` + xml + `</Relationships>`
	}
	var picture, document strings.Builder
	if err := png.Encode(&picture, seascapes[0]); err != nil {
		return err
	}
	archive := zip.NewWriter(&document)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">
			<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
			<Default Extension="png" ContentType="image/png"/>
			<Override PartName="/word/document.xml" ContentType="` + word + `document.main+xml"/>
			<Override PartName="/word/styles.xml" ContentType="` + word + `styles+xml"/></Types>`},
		{"_rels/.rels", relations([2]string{"officeDocument", "word/document.xml"})},
		{"word/_rels/document.xml.rels", relations([2]string{"styles", "styles.xml"}, [2]string{"image", "harbour.png"})},
		{"word/styles.xml", `<w:styles xmlns:w="` + schemas + `wordprocessingml/2006/main">
			<w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/></w:style></w:styles>`},
		{"word/document.xml", fixtures.PressRelease},
		{"word/harbour.png", picture.String()},
	} {
		entry, err := archive.Create(part[0])
		if err == nil {
			_, err = io.WriteString(entry, part[1])
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return upload(content.Name(pressReleasePath), pressReleasePath, document.String())(ctx, client)
}
