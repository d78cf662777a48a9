package assets_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestAPDFGetsItsPagesAndText(t *testing.T) {
	l := newLibrary(t)
	l.add("fares.pdf", asPDF("Price list", "Adults pay nineteen", "Bicycles ride free"))
	l.wantMetadata("fares.pdf", map[string]string{
		"dc:title": "Price list", "dc:subject": `["fares","2027"]`, "dam:numPages": "2", "xmp:CreateDate": "2027-03-01T09:00:00.000+01:00",
		"pdfx:Cost centre": "Café (north)", "pdfx:Piers": `["A","夜"]`, "dc:language": "en-GB", "dc:rights": "Company",
	})
	wantColour(t, "the paper", l.picture("fares.pdf"+renditions+thumbnail), image.Pt(1, 1), color.White)
	l.wantChildren(dam+"fares.pdf/subassets", "page1.pdf", "page2.pdf")
	l.wantFound(`"bicycles ride"`, "fares.pdf")

	l.add("second.pdf", l.read("fares.pdf/subassets/page2.pdf"))
	l.wantFound("adults", "fares.pdf")
	l.add("fares.pdf", asPDF("Price list", "Closed"))
	l.wantChildren(dam+"fares.pdf/subassets", "page1.pdf")
	l.wantFound("bicycles", "second.pdf")
}

func TestAPDFNeedsNoInfoDictionary(t *testing.T) {
	l := newLibrary(t)
	l.add("bare.pdf", []byte(strings.Replace(string(asPDF("Unused", "Ferry timetable")), "/Info 4 0 R", "", 1)))
	l.wantMetadata("bare.pdf", map[string]string{"dam:numPages": "1", "dc:language": "en-GB"})
	l.wantFound("timetable", "bare.pdf")
}

func TestEveryWordOfALongTextIsFound(t *testing.T) {
	var long strings.Builder
	for i := range 150_000 {
		fmt.Fprintf(&long, "word%d and ", i%20_000)
	}
	l := newLibrary(t)
	l.add("long.txt", []byte(long.String()+"epilogue"))
	l.add("windows.txt", []byte("\xff\xfec\x00a\x00f\x00\xe9\x00"))
	l.wantFound("epilogue", "long.txt")
	l.wantFound(`"word19999 and"`, "long.txt")
	l.wantFound("café", "windows.txt")
	l.wantFound("prologue")
}

func TestAPresentationIsSplitInTheOrderShown(t *testing.T) {
	l := newLibrary(t)
	l.add("safety.pptx", presentation())
	l.wantMetadata("safety.pptx", map[string]string{"dc:title": "Timetable", "dc:creator": "Editor"})
	l.wantChildren(dam+"safety.pptx/subassets", "slide1.txt", "slide2.txt", "slide2-image1.png")
	if got := string(l.read("safety.pptx/subassets/slide1.txt")); got != "Welcome aboard\n" {
		t.Errorf("the first slide says %q", got)
	}
	wantColour(t, "the slide's image", l.picture("safety.pptx/subassets/slide2-image1.png"), image.Point{}, red)
	l.wantFound("lifeboats", "safety.pptx")
}

func TestAWordDocumentBecomesAPage(t *testing.T) {
	const model, page = "dam/dam-parse-word-documents", "/content/documents/site/times"
	l := newLibrary(t)
	l.add("times.docx", wordDocument())
	l.wantFound("summer imprint", "times.docx")
	l.wantFound("struck")
	for range 2 {
		if instance := l.Start(l.Admin, model, dam+"times.docx"); instance.Failure != nil {
			t.Fatal(instance.Failure.Message)
		}
	}
	var got []string
	for _, block := range servicetest.Call(l.Workspace, l.Admin, api.PreviewNode, api.NodeRequest{Path: page}).Blocks {
		got = append(got, block.Kind+" "+block.Text+block.Ref)
	}
	want := []string{
		"heading Timetable", "heading Summer", "paragraph Boats <b>leave</b> hourly.", "item Dogs travel free", "image " + dam + "times.docx/subassets/image1.png",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the page reads %q, want %q", got, want)
	}
	wantColour(t, "the page's image", l.picture("times.docx/subassets/image1.png"), image.Point{}, red)

	l.Page("/content/documents/site/other", "Written by hand")
	l.add("other.docx", wordDocument())
	if instance := l.Start(l.Admin, model, dam+"other.docx"); instance.Failure == nil {
		t.Error("a page that was written by hand was replaced")
	}
}

func TestAPagesSourceDocumentFollowsAMoveAndIsNotPublished(t *testing.T) {
	const page = "/content/documents/site/times"
	l := newLibrary(t)
	l.add("times.docx", wordDocument())
	l.Start(l.Admin, "dam/dam-parse-word-documents", dam+"times.docx")
	l.Start(l.Admin, "publish_example", page)
	if public, err := os.ReadFile(l.PublishDir + page + ".json"); err != nil || strings.Contains(string(public), "sourceDocument") {
		t.Errorf("published is %s, %v", public, err)
	}
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: dam + "times.docx", To: dam + "hours.docx"})
	servicetest.Call(l.Workspace, l.Admin, api.Relink, api.RelinkRequest{From: dam + "times.docx", To: dam + "hours.docx"})
	if got := l.Props(page)["dam:sourceDocument"].String(); got != dam+"hours.docx" {
		t.Errorf("the page is made of %s", got)
	}
}

func TestAWordDocumentKeepsItsLinksAndEmphasis(t *testing.T) {
	l := newLibrary(t)
	l.add("links.docx", asOffice("word/document.xml", map[string]string{
		"word/_rels/document.xml.rels": related("styles", "styles.xml", "hyperlink", "https://example.com/?a&amp;b", "hyperlink", "javascript:run()"),
		"word/styles.xml":              `<w:styles xmlns:w="w"><w:style w:styleId="Fett"><w:rPr><w:b/></w:rPr></w:style></w:styles>`,
		"word/document.xml": `<w:document xmlns:w="w" xmlns:r="r"><w:body>
<w:p><w:pPr><w:rPr><w:b/></w:rPr></w:pPr><w:r><w:t> Plain </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>bo</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>ld</w:t></w:r>
<w:r><w:rPr><w:b w:val="0"/><w:i/><w:rPrChange><w:rPr><w:b/></w:rPr></w:rPrChange></w:rPr><w:t> &lt;it&gt; </w:t></w:r></w:p>
<w:p><w:hyperlink r:id="https://example.com/?a&amp;b" w:anchor="c"><w:r><w:t>See </w:t></w:r><w:r><w:rPr><w:rStyle w:val="Fett"/></w:rPr><w:t>this</w:t></w:r></w:hyperlink>
<w:hyperlink r:id="javascript:run()"><w:r><w:t>, not that</w:t></w:r></w:hyperlink></w:p>
<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText> HYPERLINK </w:instrText></w:r><w:r><w:instrText>"mailto:desk@example.com"</w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:t>Write</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r><w:r><w:t> soon</w:t></w:r></w:p></w:body></w:document>`,
	}))
	l.Start(l.Admin, "dam/dam-parse-word-documents", dam+"links.docx")
	const want = `<p>Plain <strong>bold</strong><em> &lt;it&gt;</em></p>` +
		`<p><a href="https://example.com/?a&amp;b#c">See <strong>this</strong></a>, not that</p><p><a href="mailto:desk@example.com">Write</a> soon</p>`
	if got := l.node("/content/documents/site/links/jcr:content/root/text_1").Properties["text"].String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
