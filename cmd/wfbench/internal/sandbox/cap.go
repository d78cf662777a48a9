package sandbox

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
)

// CapMemory cancels work once the machine has so many bytes less available than when it began. It
// asks the machine, since a trial's memory is spread over this process, servers and their children.
func CapMemory(ctx context.Context, most int64, work func(context.Context) error) error {
	before, err := availableMemory()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		now, err := availableMemory()
		if err == nil && before-now > most {
			err = fmt.Errorf("it took more than the %d MiB of memory that -memory allows", most>>20)
		}
		if err != nil {
			cancel(err)
			<-done
			return err
		}
		select {
		case err := <-done:
			return err
		case <-tick:
		}
	}
}

func availableMemory() (int64, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	info, err := proc.Meminfo()
	if err != nil {
		return 0, err
	}
	return int64(*info.MemAvailableBytes), nil
}
