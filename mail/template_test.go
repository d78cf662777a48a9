package mail_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wftui/wftui/mail"
)

func TestContentStaysText(t *testing.T) {
	content, err := mail.Template{}.Render(mail.Report{
		Heading: "Sale\r\nBcc: other@example.com",
		Items:   []mail.Item{{Title: "<b>Sale</b> & more", Payload: "/content/sale", Step: "Legal", Holder: "legal", Days: 9, Open: "wftui task show 1-1"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if content.Subject != "Sale Bcc: other@example.com" {
		t.Errorf("the subject is %q", content.Subject)
	}
	for _, want := range []string{"/content/sale", "waiting 9 days", "with legal", "wftui task show 1-1"} {
		if !strings.Contains(content.Text, want) || !strings.Contains(content.HTML, want) {
			t.Errorf("a part lacks %q:\n%s\n%s", want, content.Text, content.HTML)
		}
	}
	if !strings.Contains(content.HTML, "&lt;b&gt;Sale&lt;/b&gt; &amp; more") || !strings.Contains(content.Text, "<b>Sale</b> & more") {
		t.Errorf("the title is not shown as written:\n%s\n%s", content.Text, content.HTML)
	}
}

func TestMistakesAreReportedByLine(t *testing.T) {
	for _, c := range []struct {
		part         mail.Part
		source, want string
	}{
		{mail.Text, "one\n{{if}}", "line 2 of the txt template: missing value for if"},
		{mail.Text, "\n\n{{range .Items}}{{.Titel}}{{end}}", "line 3 of the txt template: at <.Titel>: can't evaluate field Titel"},
		{mail.Text, "{{if .Escalated}}\n{{else}}\n{{.Nope}}{{end}}", "line 3 of the txt template"},
		{mail.HTML, "<p>\n{{shout .Heading}}", `line 2 of the html template: function "shout" not defined`},
		{mail.HTML, "<p>\n{{if .Note}}<a href='{{end}}", "line 2 of the html template"},
		{mail.Subject, "{{range 3000}}" + strings.Repeat("long", 250) + "{{end}}", "more than 2 MiB"},
	} {
		if _, err := (mail.Template{}).With(c.part, c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestAFolderOverridesSingleParts(t *testing.T) {
	folder := t.TempDir()
	write := func(name, source string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("reminder.subject", "\ufeff[Legal] {{.Group}}\r\n")
	write("reminder.txt~", "{{")
	templates, err := mail.LoadTemplates(folder)
	if err != nil {
		t.Fatal(err)
	}
	content, err := templates[mail.Reminder].Render(mail.Report{Heading: "Waiting", Group: "REQ-1"})
	if err != nil || content.Subject != "[Legal] REQ-1" || !strings.HasPrefix(content.Text, "Waiting") {
		t.Errorf("got %+v, %v", content, err)
	}
	write("task.html", "\n{{.Nope}}")
	if _, err := mail.LoadTemplates(folder); err == nil || !strings.Contains(err.Error(), "task.html: line 2") {
		t.Errorf("got %v", err)
	}
}
