package host_test

import (
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/plugins/host"
)

// The step careless uses the jobs of earlier calls, and changes its default and a list that it has set.
func TestNothingOfOneCallOfAScriptReachesAnother(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		for _, page := range []string{"/content/first", "/content/second"} {
			must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: page, Node: content.NewPage(nil)}))
			got := f.call(step.KindStep, "careless", step.Call{Payload: page})
			must(0, got.err)
			props := f.content.Content().Find(page).Body().Props
			if len(props) != 2 || string(props["tags"].JSON()) != `["a","b"]` || props["dates"].Type != content.TypeDate || len(got.Log) > 0 {
				t.Errorf("%s has %v, and logged %v", page, props, got.Log)
			}
		}
	})
}

func TestAScriptsNoIsNeverTakenForAYes(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		says := func(part, answer string) attempt {
			return f.call(step.KindRule, part, step.Call{Payload: "/content", Args: data.Value(`{"answer":` + answer + `}`)})
		}
		for answer, holds := range map[string]bool{
			`[false,"why"]`: false, `{"ok":false,"message":"why"}`: false, `[true,"why"]`: true, `{"ok":true,"message":"why"}`: true,
		} {
			for _, part := range []string{"rule-says", "check-says"} {
				if got := says(part, answer); got.err != nil || got.Holds != holds || got.Comment != "why" {
					t.Errorf("%s %s gives %+v", part, answer, got)
				}
			}
		}
		wantError(t, says("check-says", `"No title"`).err, "a check returns", "No title")
		wantError(t, says("check-says", `["No title",false]`).err, "the answer comes before its message")
		wantError(t, says("rule-says", `["No title",false]`).err, "the answer comes before its message")
		if got := says("rule-says", `[]`); got.err != nil || got.Holds {
			t.Errorf("a rule's empty list gives %+v", got)
		}
		if got := says("rule-says", `"a title"`); !got.Holds {
			t.Errorf("a rule's text gives %+v", got)
		}
	})
}

func TestAScriptWritesNeitherToAnotherNodeNorAnotherNumber(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		const page, long = "/content/page", "9007199254740993"
		must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: page, Node: content.NewPage(nil)}))
		wantError(t, f.call(step.KindStep, "set-there", step.Call{Payload: page}).err, "set needs the path of a node")
		got := f.call(step.KindStep, "set-there", step.Call{Payload: page, Args: data.Value(`{"path":"` + page + `/jcr:content","value":` + long + `}`)})
		if got.err != nil {
			wantError(t, got.err, "JavaScript rounds")
		} else if stored := string(f.content.Content().Find(page).Body().Props["hit"].JSON()); stored != long {
			t.Errorf("%s was stored as %s", long, stored)
		}
	})
}

func TestAMissingPathDoesNotReadThePayload(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		for page, props := range map[string]content.Properties{
			"/content/unset": nil, "/content/empty": {"link": content.String("")}, "/content/linked": {"link": content.String("/content")},
		} {
			must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: page, Node: content.NewPage(props)}))
			if got := f.call(step.KindRule, "link-exists", step.Call{Payload: page}); got.err != nil || got.Holds != (page == "/content/linked") {
				t.Errorf("%s gives %+v", page, got)
			}
		}
	})
}

func TestNamedArgumentsAreCheckedBesideAnyOthers(t *testing.T) {
	need.Program(t, "python3")
	f := newFixture(t, host.Settings{})
	must(f.Install(t.Context(), zipOf(scriptPlugins()["python3"]...), "acme"))
	wantError(t, f.step("open").CheckArgs(t.Context(), data.Value(`{"depth":"deep","colour":"red"}`)), "needed is required", "does not fit")
	got := f.call(step.KindStep, "open", step.Call{Payload: "/content", Args: data.Text("needed=1,depth=2,colour=red")})
	if seen := string(got.Variables["seen"]); got.err != nil || seen != `[1,2,{"colour":"red"}]` {
		t.Errorf("it saw %s: %v", seen, got.err)
	}
}
