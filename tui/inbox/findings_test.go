package inbox_test

import (
	"strings"
	"testing"
)

func TestLongFindingsHideNeitherEachOtherNorTheWarningInASmallForm(t *testing.T) {
	d := newDesk(t)
	page := d.request("review", "", nil).Payload
	for _, name := range []string{"first", "second", "third"} {
		d.Edit(d.author, page, name, d.Page("/content/site/"+strings.Repeat(name+"-", 12)+"draft", "Draft"))
	}
	console := d.console(d.reviewer).Resize(80, 24).See("! links").Press("a").See("Comment")
	d.Edit(d.author, page, "text", "Slipped in")
	console.See("edited after you opened this form", "│ ! links", "│ ! title")
}
