package workload

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/timing"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

var crossingRate = report.Measure{Name: "auto5, with the steps in another process", Unit: report.PerSecond}

// pluginRead runs the example plugin's auto-tag, which reads its page, and finds nothing to tag.
func pluginRead(b *bench) ([]trial, []report.Row) {
	run := b.auto5Run(usualPayloads)
	run.title, run.model.Steps = "Five Go plugin steps that read their page", wftui.Repeated(peer.Steps, "auto-tag")
	run.prepare = func(ctx context.Context, server *wftui.Server) error {
		_, err := server.Command(ctx, "plugin", "install", b.product.ExamplePlugin)
		return err
	}
	trials := append(b.crossingPeers(), b.bulkTrial(run), b.onRealPages(run))
	return trials, []report.Row{{Measure: run.rate(), Against: report.BestPeer(crossingRate), Target: report.AtLeast(10)}}
}

// onRealPages repeats a run on the smallest site of full-sized pages.
func (b *bench) onRealPages(run bulkRun) trial {
	run.title, run.payloads = run.title+", on full-sized pages", slices.Min(b.SiteSizes)
	return trial{run.name(), func(ctx context.Context, box *sandbox.Sandbox) error {
		site, err := b.writeSite(box, run.payloads)
		if err != nil {
			return err
		}
		workspace, err := b.product.NewWorkspace(ctx, box, 1, run.model)
		if err == nil {
			_, err = workspace.Command(ctx, "import", site)
		}
		if err != nil {
			return err
		}
		server, err := workspace.Serve(ctx)
		if err == nil {
			err = run.prepare(ctx, server)
		}
		if err != nil {
			return err
		}
		start := "bulk start --yes --runner engine --in-flight 1000 --model " + run.model.ID + " " + allPages
		rate, err := timing.Rate(run.payloads, func() error {
			_, err := server.Command(ctx, strings.Fields(start)...)
			return err
		})
		if err == nil {
			err = expect(run.payloads, func() (int, error) { return server.Count(ctx, wftui.Completed) })
		}
		if err == nil {
			b.record(run.rate(), rate)
		}
		return err
	}}
}

// Each script does what auto-tag does, with the defaults of a plugin that `plugin new` wrote.
var scripts = []struct{ title, language, file, source string }{
	{"Python", "python", "main.py", `import wftui

@wftui.step("script-tag")
def tag(job, namespace="myproject:"):
    if "news" in job.props["jcr:title"].lower():
        job.set_prop("cq:tags", [namespace + "content-type/news"])

wftui.serve()
`},
	{"JavaScript", "node", "main.js", `const wftui = require("./wftui.js");

wftui.step("script-tag", { args: { namespace: "myproject:" } }, (job, args) => {
  if (job.props["jcr:title"].toLowerCase().includes("news")) job.setProp("cq:tags", [args.namespace + "content-type/news"]);
});

wftui.serve();
`},
}

func script(b *bench) (trials []trial, rows []report.Row) {
	trials = b.crossingPeers()
	for _, s := range scripts {
		run := b.auto5Run(usualPayloads / 2)
		run.title, run.model.Steps = "Five "+s.title+" steps that read their page", wftui.Repeated(peer.Steps, "script-tag")
		run.prepare = func(ctx context.Context, server *wftui.Server) error {
			return sandbox.Use(b.Dir, func(box *sandbox.Sandbox) error {
				dir := filepath.Join(box.Dir, "bench")
				if _, err := server.Command(ctx, "plugin", "new", dir, "--lang", s.language); err != nil {
					return err
				}
				if err := os.WriteFile(filepath.Join(dir, s.file), []byte(s.source), 0o600); err != nil {
					return err
				}
				_, err := server.Command(ctx, "plugin", "install", dir)
				return err
			})
		}
		trials = append(trials, b.bulkTrial(run))
		rows = append(rows, report.Row{Measure: run.rate(), Against: report.BestPeer(crossingRate), Target: report.AtLeast(2)})
	}
	return trials, rows
}

func (b *bench) crossingPeers() (trials []trial) {
	for _, p := range b.Peers {
		if !p.CrossesProcess {
			continue
		}
		instances := scaled(p.Instances, b.PeerScale)
		trials = append(trials, peerTrial(p, "auto5", func(ctx context.Context, engine peer.Engine) error {
			rate, err := timing.Rate(instances, func() error { return timing.Each(ctx, instances, p.InFlight, engine.Auto5) })
			if err == nil {
				b.results.Add(p.Name, crossingRate, rate)
			}
			return err
		}))
	}
	return trials
}
