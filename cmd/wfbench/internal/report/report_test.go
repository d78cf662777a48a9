package report_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/cmd/wfbench/internal/report"
)

func TestTargets(t *testing.T) {
	rate := report.Measure{Name: "Rate", Unit: report.PerSecond}
	transient := report.Measure{Name: "Transient", Unit: report.PerSecond}
	latency := report.Measure{Name: "Latency", Unit: report.Milliseconds}
	memory := report.Measure{Name: "Memory", Unit: report.Mebibytes}
	disk := report.Measure{Name: "Disk", Unit: report.Bytes}

	var results report.Results
	add := func(system string, measure report.Measure, figures ...float64) {
		for _, figure := range figures {
			results.Add(system, measure, figure)
		}
	}
	add(report.Wftui, rate, 30_000, 9_000, 10_000)
	add("steady", rate, 500, 490, 510)
	add("erratic", rate, 900, 100, 200)
	add(report.Wftui, transient, 14_000, 16_000)
	add(report.Wftui, latency, 1.5)
	add("steady", latency, 6)
	add("erratic", latency, 3)
	add(report.Wftui, memory, 40.26)

	got := results.Targets([]report.Row{
		{Measure: rate, Against: report.BestPeer(rate), Target: report.AtLeast(20)},
		{Measure: transient, Against: report.Own("normal", rate), Target: report.AtLeast(2)},
		{Measure: latency, Against: report.BestPeer(latency), Target: report.AtMost(1.0 / 3)},
		{Measure: memory, Target: report.AtMost(64)},
		{Measure: memory, Against: report.BestPeer(memory), Target: report.AtMost(1)},
		{Measure: disk, Against: report.BestPeer(disk), Target: report.AtMost(0.2)},
	})
	const want = `| Measure | wftui | Compared with | Ratio | Target | Result |
|---|---|---|---|---|---|
| Rate | 10,000/s | steady: 500/s | 20x | ≥ 20x | met |
| Transient | 15,000/s | normal: 10,000/s | 1.5x | ≥ 2x | **missed** |
| Latency | 1.5 ms | erratic: 3 ms | 0.5x | ≤ 0.333x | **missed** |
| Memory | 40.3 MiB |  |  | ≤ 64 MiB | met |
| Memory | 40.3 MiB |  |  | ≤ 1x | nothing to compare with |
| Disk |  |  |  | ≤ 0.2x | not measured |
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAJobTableMarksWhatMissesItsTarget(t *testing.T) {
	job := func(name string) report.Job {
		took := report.Measure{Name: name, Unit: report.Seconds}
		return report.Job{Name: name, PeerTime: took, Time: took, Wait: report.Measure{Name: name + " wait"}, Memory: report.Measure{Name: name + " memory"}}
	}
	var results report.Results
	for name, figures := range map[string][4]float64{"fast": {8, 1, 20, 600}, "slow": {1, 2, 70, 100}} {
		results.Add("Git", job(name).PeerTime, figures[0])
		results.Add(report.Wftui, job(name).Time, figures[1])
		results.Add(report.Wftui, job(name).Wait, figures[2])
		results.Add(report.Wftui, job(name).Memory, figures[3])
	}
	got := results.Jobs(report.JobTable{Peer: "Git", Jobs: []report.Job{job("fast"), job("slow"), job("failed")}})
	for _, want := range []string{
		"| fast | 8 s | 1 s | 8x | 20 ms | **600 MiB** |", "| slow | 1 s | 2 s | **0.5x** | **70 ms** | 100 MiB |",
		"| failed |  | not measured |", "| Geometric mean of 2 |  |  | 2x |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}
