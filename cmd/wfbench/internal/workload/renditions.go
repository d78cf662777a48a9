package workload

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/cmd/wfbench/internal/photo"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

const usualPhotographs = 16

var (
	photographRate = report.Measure{Name: "12-megapixel photographs given four renditions", Unit: report.PerSecond}
	photographCPU  = report.Measure{Name: "Processor time for a photograph's four renditions", Unit: report.Milliseconds}
)

// converter is another program that makes the four renditions. In its commands, IN is the photograph.
type converter struct {
	name     string
	commands []string
}

// Like wftui, each decodes the photograph once, and makes a smaller rendition from a larger one.
const magickSteps = "IN -auto-orient -strip -resize 1280x1280> -quality 90 -sampling-factor 2x2 -write IN.web.jpeg " +
	"-quality 65 -resize 319x319> -write IN.319.png -resize 140x100> -write IN.140.png -resize 48x48> IN.48.png" // for a PNG, 65 is zlib's default level

var (
	imageMagick = converter{"ImageMagick", []string{"convert -limit thread 1 " + magickSteps}}
	converters  = []converter{
		imageMagick,
		{"ImageMagick with jpeg:size", []string{"convert -limit thread 1 -define jpeg:size=1280x960 " + magickSteps}},
		{"libvips", []string{
			"vips thumbnail IN IN.web.jpeg[Q=90,subsample-mode=on,strip] 1280 --height 1280 --size down",
			"vips thumbnail IN.web.jpeg IN.319.png[strip] 319 --height 319 --size down",
			"vips thumbnail IN.319.png IN.140.png[strip] 140 --height 100 --size down",
			"vips thumbnail IN.319.png IN.48.png[strip] 48 --height 48 --size down",
		}},
	}
)

// renditions gives every system all cores. wftui's time includes its start, and storing the results durably.
func renditions(b *bench) ([]trial, []report.Row) {
	photographs := sync.OnceValues(func() ([][]byte, error) { return photo.Series(scaled(usualPhotographs, b.Scale), 4000, 3000) })
	withPhotographs := func(system string, run func(context.Context, *sandbox.Sandbox, []string) error) trial {
		return trial{system + ": renditions", func(ctx context.Context, box *sandbox.Sandbox) error {
			series, err := photographs()
			if err != nil {
				return err
			}
			files, err := writePhotographs(filepath.Join(box.Dir, "photographs"), series)
			if err != nil {
				return err
			}
			return run(ctx, box, files)
		}}
	}
	trials := []trial{withPhotographs(report.Wftui, b.renderAssets)}
	for _, c := range converters {
		trials = append(trials, withPhotographs(c.name, func(ctx context.Context, _ *sandbox.Sandbox, files []string) error {
			return b.timePhotographs(c.name, len(files), func() error { return c.convert(ctx, files) })
		}))
	}
	return trials, []report.Row{
		{Measure: photographRate, Against: report.Peer(imageMagick.name, photographRate), Target: report.AtLeast(2)},
		{Measure: photographCPU, Against: report.Peer(imageMagick.name, photographCPU), Target: report.AtMost(1.0 / 2)},
	}
}

func writePhotographs(dir string, series [][]byte) (files []string, err error) {
	err = os.Mkdir(dir, 0o700)
	for i := 0; i < len(series) && err == nil; i++ {
		files = append(files, filepath.Join(dir, fmt.Sprintf("%d.jpg", i)))
		err = os.WriteFile(files[i], series[i], 0o600)
	}
	return files, err
}

func (b *bench) renderAssets(ctx context.Context, box *sandbox.Sandbox, files []string) error {
	model := wftui.Model{ID: "renditions", Transient: true, Steps: wftui.Repeated(1, "dam-renditions")}
	workspace, err := b.product.NewWorkspace(ctx, box, 1, model)
	if err != nil {
		return err
	}
	if _, err := workspace.Command(ctx, "import", filepath.Dir(files[0]), "--to", "/content/dam/photographs", "--no-launchers"); err != nil {
		return err
	}
	err = b.timePhotographs(report.Wftui, len(files), func() error {
		_, err := workspace.Command(ctx, "bulk", "start", "--yes", "--model", model.ID, "--query", "type=dam:Asset")
		return err
	})
	if err != nil {
		return err
	}
	return expect(4*len(files), func() (int, error) {
		var paths []string
		found, err := workspace.Command(ctx, "content", "query", "type=nt:file\nnodename=cq5dam.*\np.limit=-1")
		if err == nil {
			err = json.Unmarshal(found, &paths)
		}
		return len(paths), err
	})
}

func (c converter) convert(ctx context.Context, files []string) error {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, file := range files {
		group.Go(func() error {
			for _, command := range c.commands {
				words := strings.Fields(strings.ReplaceAll(command, "IN", filepath.Base(file)))
				if _, err := sandbox.Run(ctx, filepath.Dir(file), words[0], words[1:]...); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// timePhotographs times work whose processes have all ended when it returns.
func (b *bench) timePhotographs(system string, count int, work func() error) error {
	before, start := childrenCPU(), time.Now()
	if err := work(); err != nil {
		return err
	}
	b.results.Add(system, photographRate, float64(count)/time.Since(start).Seconds())
	b.results.Add(system, photographCPU, float64((childrenCPU()-before).Milliseconds())/float64(count))
	return nil
}

func childrenCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
