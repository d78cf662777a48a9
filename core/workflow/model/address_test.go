package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

func sendingTo(address string) string {
	return withSteps(fmt.Sprintf("- {process: http, args: {url: %q}}", address))
}

func TestAValueCannotChangeAWrittenHost(t *testing.T) {
	const refused = "would change the host"
	for _, c := range []struct{ address, value, want string }{
		{"https://api.example.com${vars.x}", "/a?b=@c", `"https://api.example.com/a?b=@c"`},
		{"https://api.example.com${vars.x}", "@example.org/", refused},
		{"https://api.example.com${vars.x}.json", ".example.org/", refused},
		{"https://api.example.com:80${vars.x}", "81/", refused},
		{"https://${vars.x}.example.com/", "eu", `"https://eu.example.com/"`},
		{"https://${vars.x}.example.com/", "example.org#", refused},
		{"https://api.example.com:${vars.x}/", "8443", `"https://api.example.com:8443/"`},
		{"https://api.example.com:${vars.x}/", "@example.org", refused},
		{"https://api.example.com/${urlEscape(vars.x)}", "../a b&c", `"https://api.example.com/..%2Fa%20b%26c"`},
		{"https://api.example.com/${urlEscape(vars.x)}", "..", "cannot be a part of a URL"},
	} {
		scope := pageScope()
		scope.Variables = data.Map{"x": data.Text(c.value)}
		resolved, err := parse(t, sendingTo(c.address)).Steps[0].Args.Resolve(scope)
		if got := fmt.Sprint(resolved, err); !strings.Contains(got, c.want) {
			t.Errorf("%s with %q gives %s, want %s", c.address, c.value, got, c.want)
		}
	}
}

func TestAHostThatIsLeftToAnExpressionIsAWarning(t *testing.T) {
	for address, warns := range map[string]bool{
		"${vars.x}": true, "${vars.x}.json": true, "https://${vars.x}/jobs": true, "https://bot@${vars.x}": true, "${broken(}": false,
		"https://${vars.x}.example.com": false, "https://example.com${payload}": false, "https://example.com/$${x}": false,
	} {
		_, problems := model.Parse([]byte(sendingTo(address)))
		if got := fmt.Sprint(problems); strings.Contains(got, "chooses the host") != warns {
			t.Errorf("%s gives %s", address, got)
		}
	}
}
