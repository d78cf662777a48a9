package workload

import (
	"context"
	"slices"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/timing"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

const usualPayloads = 50_000

var (
	auto5Model = wftui.Model{ID: "auto5", Steps: wftui.Repeated(peer.Steps, "noop")}

	peerRate    = report.Measure{Name: "auto5", Unit: report.PerSecond}
	fastestPeer = report.BestPeer(peerRate)
)

func auto5(b *bench) ([]trial, []report.Row) {
	run := b.auto5Run(usualPayloads)
	return slices.Concat(b.peersAuto5(), b.crossingPeers(), []trial{b.bulkTrial(run)}), []report.Row{
		{Measure: run.rate(), Against: report.BestPeer(crossingRate), Target: report.AtLeast(20)},
		{Measure: run.rate(), Against: fastestPeer, Target: report.AtLeast(20)},
		run.memoryRow(),
	}
}

func (b *bench) auto5Run(payloads int) bulkRun {
	return bulkRun{title: "auto5", model: auto5Model, runner: wftui.Engine, payloads: scaled(payloads, b.Scale)}
}

// peersAuto5 times each peer from its first start to its last completion, and then sees how much its store grew.
func (b *bench) peersAuto5() (trials []trial) {
	for _, p := range b.Peers {
		if p.CrossesProcess {
			continue
		}
		instances := scaled(p.Instances, b.PeerScale)
		trials = append(trials, peerTrial(p, "auto5", func(ctx context.Context, engine peer.Engine) error {
			empty, err := engine.CompactSize(ctx)
			if err != nil {
				return err
			}
			rate, err := timing.Rate(instances, func() error { return timing.Each(ctx, instances, p.InFlight, engine.Auto5) })
			if err != nil {
				return err
			}
			full, err := engine.CompactSize(ctx)
			if err != nil {
				return err
			}
			b.results.Add(p.Name, peerRate, rate)
			b.results.Add(p.Name, diskPerInstance, float64(full-empty)/float64(instances))
			return nil
		}))
	}
	return trials
}
