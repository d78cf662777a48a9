package metadata

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/office"
	"github.com/wftui/wftui/plugins/assets/pdf"
)

func (f *Found) readPDF(ctx context.Context, file media.File) error {
	document, err := pdf.Open(ctx, file)
	if err != nil {
		return err
	}
	defer document.Close()
	info := document.Info()
	f.offerNumber("dam:numPages", document.Pages)
	f.offerNumber("xmpTPg:NPages", document.Pages)
	f.offerText("dc:subject", keywords(info["Keywords"])...)
	f.offerAll(info, map[string]string{
		"dc:title": "Title", "dc:creator": "Author", "dc:description": "Subject", "xmp:CreatorTool": "Creator",
		"pdf:Keywords": "Keywords", "pdf:Producer": "Producer", "pdf:PDFVersion": "Version",
	})
	plainDate := strings.NewReplacer("D:", "", "Z00'00'", "Z", "'", "")
	f.offerText("xmp:CreateDate", plainDate.Replace(info["CreationDate"]))
	f.offerText("xmp:ModifyDate", plainDate.Replace(info["ModDate"]))
	catalog, err := document.Catalog()
	if err != nil {
		f.Flaws = append(f.Flaws, err)
	}
	f.offerXMP(catalog.XMP)
	f.offerText("dc:language", catalog.Language)
	for _, name := range slices.Sorted(maps.Keys(catalog.Custom)) {
		f.offerText("pdfx:"+name, catalog.Custom[name]...)
	}
	return nil
}

func (f *Found) readOffice(file media.File) error {
	document, err := office.Open(file)
	if err != nil {
		return err
	}
	standard, custom, err := document.Properties()
	if err != nil {
		return err
	}
	f.offerText("dc:subject", keywords(standard["keywords"])...)
	f.offerText("dc:description", cmp.Or(standard["description"], standard["subject"]))
	f.offerText("dam:numPages", cmp.Or(standard["Slides"], standard["Pages"]))
	f.offerAll(standard, map[string]string{
		"dc:title": "title", "dc:creator": "creator", "dc:language": "language", "dc:publisher": "Company",
		"xmp:CreateDate": "created", "xmp:ModifyDate": "modified", "xmp:CreatorTool": "Application", "dam:numWords": "Words",
		"cp:subject": "subject", "cp:category": "category", "cp:lastModifiedBy": "lastModifiedBy", "cp:revision": "revision",
	})
	for _, name := range []string{"Template", "Manager", "TotalTime", "AppVersion", "PresentationFormat", "Paragraphs", "Lines", "Characters", "Notes", "HiddenSlides"} {
		f.offerText("extended-properties:"+name, standard[name])
	}
	for _, name := range slices.Sorted(maps.Keys(custom)) {
		f.offerText("custom:"+name, custom[name])
	}
	return nil
}

// offerAll gives each property the entry that sources names for it.
func (f *Found) offerAll(entries, sources map[string]string) {
	for name, entry := range sources {
		f.offerText(name, entries[entry])
	}
}
