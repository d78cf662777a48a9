package script

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/sdk"
)

// defaultConcurrency also bounds how many processes one slow part can need.
const defaultConcurrency = 32

// Serve is the adapter's main function. It serves the plugin that is unpacked in dir.
func Serve(dir string) {
	manifest, err := ReadManifest(os.DirFS(dir))
	if err != nil {
		exit(err)
	}
	start := func() (*process, error) { return startProcess(dir, manifest.Command) }
	first, err := start()
	if err != nil {
		exit(err)
	}
	processes := newPool(first, start)
	var parts []*sdk.Part
	for _, declared := range first.parts {
		part, err := declare(declared, processes)
		if err != nil {
			exit(fmt.Errorf("the %s %s: %w", declared.Kind, declared.Name, err))
		}
		parts = append(parts, part)
	}
	sdk.Serve(manifest.Name, manifest.Version, parts...)
}

// exit ends the adapter. wftui then does what it does after any plugin's crash: it shows the last
// output, and repeats the calls that were under way one by one.
func exit(cause error) {
	fmt.Fprintln(os.Stderr, cause)
	os.Exit(1)
}

// part is one of the script's functions.
type part struct {
	declaration
	// readsProps is set once it has asked for its payload's properties, which then come with each call.
	readsProps atomic.Bool
}

func declare(declared declaration, processes *pool) (*sdk.Part, error) {
	info := sdk.Info{
		Kind: declared.Kind, Name: declared.Name, Label: declared.Label, Outside: declared.Outside,
		Concurrency: cmp.Or(declared.Concurrency, defaultConcurrency),
	}
	for _, arg := range declared.Args {
		info.Args = append(info.Args, sdk.Arg{Name: arg.Name, Type: cmp.Or(arg.Type, "text"), Help: arg.Help, Default: arg.Default.String(), Required: arg.Required})
	}
	if declared.Timeout != "" {
		timeout, err := text.ParseDuration(declared.Timeout)
		if err != nil {
			return nil, fmt.Errorf("its timeout %w", err)
		}
		info.Timeout = timeout
	}
	p := &part{declaration: declared}
	return sdk.Declare(info, func(ctx context.Context, job *sdk.Job, args sdk.JSON) (sdk.Answer, error) {
		c := &conversation{part: p, job: job}
		opening := c.opening(args) // outside the pool, where it would keep a process waiting
		var answer sdk.Answer
		err := processes.use(ctx, func(script *process) (err error) {
			answer, err = c.hold(ctx, script, opening)
			return err
		})
		return answer, err
	})
}
