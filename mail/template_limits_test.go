package mail_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/mail"
)

func TestRunawayTemplatesAreRefused(t *testing.T) {
	const double = `{{$a = printf "%s%s" $a $a}}`
	for source, want := range map[string]string{
		"\n{{range 1000000000000}}{{end}}":                                               "line 2 of the html template: it repeats more than",
		`{{define "a"}}{{template "a"}}{{template "a"}}{{end}}{{template "a"}}`:          "it repeats more than",
		`{{$a := "x"}}` + strings.Repeat(double, 60):                                     "it builds more than 8 MiB",
		`{{$a := "x"}}{{range 60}}{{$a = print $a $a}}{{end}}`:                           "it builds more than 8 MiB",
		`{{$a := printf "` + strings.Repeat("%999999[1]s", 20_000) + `" ""}}`:            "it builds more than 8 MiB",
		`{{$a := printf "` + strings.Repeat("%[1]*[2]s", 20_000) + `" 999999 ""}}`:       "it builds more than 8 MiB",
		strings.Repeat("{{range $.Items}}", 50) + strings.Repeat("{{end}}", 50) + "done": "nested too deeply",
	} {
		if _, err := (mail.Template{}).With(mail.HTML, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %.200v, want %q", source, err, want)
		}
	}
}

func TestCountingLeavesTemplatesAsTheyAre(t *testing.T) {
	const source = `{{define "row"}}<a href="/?q={{.Title | urlquery}}">{{printf "%-4s|" .Title}}</a>{{end}}` +
		`{{range .Items}}{{range $.Items}}{{end}}{{if .Days}}{{break}}{{end}}{{template "row" .}}{{end}}{{count .Count "task"}}`
	template, err := mail.Template{}.With(mail.HTML, source)
	if err != nil {
		t.Fatal(err)
	}
	items := make([]mail.Item, mail.MaxItems)
	for i := range items {
		items[i].Title = "<&"
	}
	content, err := template.Render(mail.Report{Items: items})
	if want := strings.Repeat(`<a href="/?q=%3C%26">&lt;&amp;  |</a>`, mail.MaxItems) + "200 tasks"; err != nil || content.HTML != want {
		t.Errorf("got %.200s, %v", content.HTML, err)
	}
}
