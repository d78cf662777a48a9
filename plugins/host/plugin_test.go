package host_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wftui/wftui/plugins/contract"
	scriptplugin "github.com/wftui/wftui/plugins/script"
	"github.com/wftui/wftui/plugins/sdk"
)

// TestMain lets the test binary be the plugins that the tests install, and a host for them to kill.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == adapterArgument:
		scriptplugin.Serve(os.Args[2])
	case os.Getenv(contract.CookieName) != "":
		sdk.Serve(os.Args[1], os.Args[2], testParts(os.Args[2])...)
	case os.Getenv(doomedHostDir) != "":
		runDoomedHost(os.Getenv(doomedHostDir))
	default:
		m.Run()
	}
}

const adapterArgument = "serve-script"

type actArgs struct {
	Gate string `help:"A named pipe to wait at"`
}

func testParts(version string) []*sdk.Part {
	return []*sdk.Part{
		sdk.Step("nothing", "Do nothing", func(context.Context, *sdk.Job, sdk.NoArgs) error { return nil }),
		sdk.Step("act", "Count a visit, and do what the payload's name says", func(ctx context.Context, job *sdk.Job, args actArgs) error {
			job.SetVar("version", version)
			job.SetVar("pid", os.Getpid())
			return act(ctx, job, args)
		}, sdk.Concurrency(8), sdk.Timeout(time.Hour)),
		sdk.Step("read", "Read the payload's properties", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
			_, err := job.Props()
			return err
		}),
	}
}

func act(ctx context.Context, job *sdk.Job, args actArgs) error {
	props, err := job.Props()
	if err != nil {
		return err
	}
	job.SetProp("visits", props["visits"].Text()+"x")
	if _, err := job.Props(); err != nil { // stages the write
		return err
	}
	job.Progress(0, "arrived")
	if gate, err := os.Open(args.Gate); err == nil {
		_, _ = io.Copy(io.Discard, gate)
	}
	switch deed := job.Payload(); {
	case strings.HasSuffix(deed, "exit"):
		fmt.Fprintln(os.Stderr, "cannot stomach", deed)
		os.Exit(3)
	case strings.HasSuffix(deed, "panic"):
		go func() { panic("in a goroutine") }()
		select {}
	case strings.HasSuffix(deed, "hoard"):
		hoard := bytes.Repeat([]byte{1}, 128<<20)
		<-ctx.Done()
		runtime.KeepAlive(hoard)
	case strings.HasSuffix(deed, "wait"):
		<-ctx.Done()
		return ctx.Err()
	case strings.HasSuffix(deed, "hang"):
		select {}
	case strings.HasSuffix(deed, "freeze"):
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	case strings.HasSuffix(deed, "spawn"):
		signal.Ignore(syscall.SIGTERM)
		helper := exec.Command("sleep", "600")
		helper.Stderr = os.Stderr
		err := helper.Start()
		job.SetVar("helper", strconv.Itoa(helper.Process.Pid))
		return err
	case strings.HasSuffix(deed, "settings"):
		job.Comment("signed in with " + job.Setting("token"))
		job.SetVar("seen", []string{job.Setting("region"), job.Setting("token"), job.Setting("key"), os.Getenv("GIVEN"), os.Getenv("HOST_KEY")})
	case strings.HasSuffix(deed, "leak"):
		job.Log().Info("using " + job.Setting("token"))
		return fmt.Errorf("%s was refused", job.Setting("token"))
	}
	return nil
}
