package fuzz_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/site/interchange/aem"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/modeledit"
	"github.com/wftui/wftui/fixtures"
)

func FuzzModel(f *testing.F) {
	examples, _ := filepath.Glob("../../../fixtures/examples/*.yaml")
	for _, name := range examples {
		source, err := os.ReadFile(name)
		must(f, err)
		seed(f, string(source))
	}
	seed(f, `{id: a, steps: [&s {process: set, args: {x: "${vars.n + 1}"}}, *s, {participant: admin, timeout: 2d}]}`)
	f.Fuzz(func(t *testing.T, source string) {
		if parsed, problems := model.Parse([]byte(source)); parsed == nil && len(problems) == 0 {
			t.Error("the model was refused without a reason")
		}
		if document, err := modeledit.Load(source); err == nil { // the editor opens faulty models too
			document.Parts()
			document.Targets()
		}
	})
}

func FuzzAEMModelBecomesASoundOne(f *testing.F) {
	seed(f, `{"id":"/var/workflow/models/a","title":"A","nodes":[{"id":"n0","type":"START"},
		{"id":"n1","type":"OR_SPLIT"},{"id":"n2","type":"PARTICIPANT","title":"Review","metaData":{"PARTICIPANT":"admin","timeoutMillis":"60"}},
		{"id":"n3","type":"PROCESS","metaData":{"PROCESS":"com.day.cq.wcm.workflow.process.ActivatePageProcess"}},{"id":"n4","type":"OR_JOIN"},{"id":"n5","type":"END"}],
		"transitions":[{"from":"n0","to":"n1"},{"from":"n1","to":"n2","rule":"function check(){return true}"},{"from":"n1","to":"n3"},
		{"from":"n2","to":"n4"},{"from":"n3","to":"n4"},{"from":"n4","to":"n5"}]}`)
	f.Fuzz(func(t *testing.T, source string) {
		if converted, err := aem.ConvertFile("a.json", source); !refused(t, err) {
			if parsed, problems := model.Parse([]byte(converted.YAML)); parsed == nil {
				t.Errorf("%v in\n%s", problems, converted.YAML)
			}
		}
	})
}

func FuzzLauncher(f *testing.F) {
	launchers, err := fixtures.Launchers()
	must(f, err)
	seed(f, slices.Sorted(maps.Values(launchers))...)
	f.Fuzz(func(t *testing.T, source string) {
		if parsed, err := launcher.Parse([]byte(source)); !refused(t, err) && parsed.Model == "" {
			t.Error("a launcher without a model was accepted")
		}
	})
}

func FuzzScheduleMovesOn(f *testing.F) {
	seed(f, "30 2 * * MON-FRI", "*/15 0-3 1,15 * *", "@daily", "0 0 29 2 *")
	zone, err := cron.Zone("America/Santiago") // whose clocks change at midnight
	must(f, err)
	f.Fuzz(func(t *testing.T, spec string) {
		parsed, err := cron.Parse(spec, zone)
		if now := time.Date(2027, 4, 3, 23, 0, 0, 0, zone); err == nil && !parsed.Next(now).After(now) {
			t.Errorf("after %v comes %v", now, parsed.Next(now))
		}
	})
}

func FuzzDurationReadsBack(f *testing.F) {
	seed(f, "3d", "1w2d3h4m", "1.5h", "250ms")
	f.Fuzz(func(t *testing.T, written string) {
		if d, err := text.ParseDuration(written); err == nil {
			if again, err := text.ParseDuration(text.FormatDuration(d)); again != d {
				t.Errorf("%v reads back as %v: %v", d, again, err)
			}
		}
	})
}
