package worker_test

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/wftui/wftui/core/internal/worker"
)

var pool = worker.NewPool[string, string]("worker-test")

func init() { pool.ServeIfChild(job) }

func job(request string, lookup worker.Lookup) string {
	switch request {
	case "pid":
		return strconv.Itoa(os.Getpid())
	case "spin":
		for n := 0; ; n++ {
			_ = strconv.Itoa(n)
		}
	case "allocate at once":
		return strings.Repeat("x", 4*worker.MaxMemory)
	case "recurse":
		return job(request, lookup) + "."
	default:
		return lookup(request) + os.Getenv("SECRET")
	}
}

func run(t *testing.T, request string) string {
	t.Helper()
	reply, err := pool.Run(request, strings.ToUpper)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestAnOverrunFailsOnlyItsJob(t *testing.T) {
	t.Setenv("SECRET", " and the parent's secret")
	for _, request := range []string{"spin", "allocate at once", "recurse"} {
		_, err := pool.Run(request, nil)
		if !worker.IsOverrun(err) || request == "spin" && !errors.Is(err, worker.ErrTime) {
			t.Errorf("%s: %v", request, err)
		}
		if got := run(t, "next"); got != "NEXT" {
			t.Errorf("the job after %q gave %q", request, got)
		}
	}
}

func TestAChildIsReusedUntilItIsKilled(t *testing.T) {
	first := run(t, "pid")
	if second := run(t, "pid"); second != first || first == strconv.Itoa(os.Getpid()) {
		t.Fatalf("two jobs ran in the processes %s and %s", first, second)
	}
	pid, _ := strconv.Atoi(first)
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if third := run(t, "pid"); third == first {
		t.Error("the killed child answered")
	}
}
