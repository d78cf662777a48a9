package interchange_test

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

func wantRefusal(t *testing.T, upload, to, want string) {
	t.Helper()
	if _, err := tryRead(upload, "in", to); fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an invalid input with %q", err, want)
	}
}

func TestBadUploads(t *testing.T) {
	good := files{"jcr_root/a.txt": "some text"}.zip(t)
	for want, upload := range map[string]string{
		"in is empty":                     " \n",
		"in is neither a zip":             "[1, 2]",
		"in is damaged or cut short":      good[:len(good)-30],
		"a.txt: zip: checksum error":      strings.Replace(good, "some text", "same text", 1),
		"JSON allows no comments":         "// exported\n{}",
		"a Markdown code fence":           "```json\n{}\n```",
		"not a FileVault package":         files{"README.txt": "", "pom.xml": "<project/>"}.zip(t),
		"in/a/jcr_root/ and in/b/":        files{"a/jcr_root/x": "", "b/jcr_root/x": ""}.zip(t),
		"in has no jcr_root folder, so":   files{".content.xml": page("")}.zip(t),
		"in is Sling JSON, so":            "{}",
		"in is not inside a jcr_root":     page(""),
		`"jcr_root/../../x" points out`:   files{"jcr_root/../../x": ""}.zip(t),
		`"/jcr_root/x" points outside`:    files{"/jcr_root/x": ""}.zip(t),
		`%2e%2e/: ".." cannot be used`:    files{"jcr_root/%2e%2e/x": ""}.zip(t),
		`the name "a/b" holds a slash`:    files{"jcr_root/a%2fb": ""}.zip(t),
		"occurs twice":                    files{"jcr_root/a": "", "./jcr_root/a": ""}.zip(t),
		"nested deeper than 128":          files{"jcr_root/" + strings.Repeat("a/", content.MaxDepth) + "a": ""}.zip(t),
		"filter.xml:2: bad XML":           files{"jcr_root/a": "", "META-INF/vault/filter.xml": "<workspaceFilter>\n<filter root=/a>"}.zip(t),
		"jcr_root/model.xml:2: bad XML":   files{"jcr_root/model.xml": docView("a=b", "")}.zip(t),
		`the mode "add" of /a`:            files{"jcr_root/a": "", filterFile: filterOf(`<filter root="/a" mode="add"/>`)}.zip(t),
		`the pattern "*.gif" is not`:      files{"jcr_root/a": "", filterFile: filterOf(`<filter root="/a"><exclude pattern="*.gif"/></filter>`)}.zip(t),
		"2 files cannot be imported":      files{"jcr_root/a/.content.xml": "", "jcr_root/a/b/.content.xml": ""}.zip(t),
		"unpacks to more than 200 times ": zipDeclaring(t, 1<<40),
	} {
		wantRefusal(t, upload, "", want)
	}
	wantRefusal(t, "{}", "content", "does not start with a slash")
}

func zipDeclaring(t *testing.T, size uint64) string {
	var upload strings.Builder
	archive := zip.NewWriter(&upload)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "jcr_root/big", UncompressedSize64: size})
	check(t, err)
	check(t, archive.Close())
	return upload.String()
}

func TestBadXMLNamesFileAndLine(t *testing.T) {
	for want, xml := range map[string]string{
		"1: the XML is empty":                     "",
		"1: the root element must be <jcr:root>":  "<page/>",
		"2: the XML is empty or cut short":        "<jcr:root>\n<a/>",
		"3: <a> is closed by </b>":                docView("", "<a></b>"),
		"3: bad XML: a value holds a <":           docView("", `<a n="1/><b n="2"/>`),
		`3: the attribute "n" occurs twice`:       docView("", `<a n="1" n="2"/>`),
		`3: the name "a/b" holds a slash`:         docView("", `<a_x002f_b/>`),
		"3: bad XML: invalid UTF-8":               docView("", "<a n=\"\xe9\"/>"),
		"3: nodes are nested deeper":              docView("", strings.Repeat("<a>", 100_000)),
		"4: there is more after </jcr:root>":      docView("", "") + "<jcr:root/>",
		"2: bad XML: invalid character entity &e": "<!DOCTYPE r [<!ENTITY e \"text\">]>\n<jcr:root a=\"&e;\"/>",
	} {
		wantRefusal(t, files{"jcr_root/a/.content.xml": xml}.zip(t), "", "in/jcr_root/a/.content.xml:"+want)
	}
}

func TestBadJSONNamesTheLine(t *testing.T) {
	for want, json := range map[string]string{
		"2: bad JSON: invalid character":       "{\n// note\n}",
		"2: bad JSON: unexpected EOF":          "{\"a\":\n{",
		"2: bad JSON: invalid UTF-8":           "{\n\"a\": \"\xe9\"}",
		`2: the node "a" occurs twice`:         "{\"a\": {},\n\"a\": {}}",
		`2: property "a": it occurs twice`:     "{\"a\": 1,\n\"a\": 2}",
		`1: property "a": a list holds only`:   `{"a": [{}]}`,
		`1: property "jcr:primaryType": a nod`: `{"jcr:primaryType": 3}`,
		`1: ".." cannot be used as a name`:     `{"..": {}}`,
		"1: nodes are nested deeper":           strings.Repeat(`{"a":`, 100_000),
		"1: there is more after":               "{} {}",
	} {
		wantRefusal(t, json, "/a", "in:"+want)
	}
}
