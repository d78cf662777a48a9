// Command wfsoak kills a real wftui server at random moments under mixed load, and fails if anything
// acknowledged is lost, any effect is doubled, a big job stays half done, or the workspace's check finds a flaw.
//
//	go install ./cmd/wftui && go run ./cmd/wfsoak -kills 1000
//
// The seed fixes what the loads ask for and how long each server lives, but not how they interleave.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	var plan plan
	flag.StringVar(&plan.program, "wftui", "wftui", "the `program` to run")
	flag.StringVar(&plan.store, "store", "badger", "the `store`; a PostgreSQL URL must name an empty schema")
	flag.IntVar(&plan.kills, "kills", 1000, "how often to kill it")
	flag.Uint64Var(&plan.seed, "seed", 1, "of the random choices")
	flag.Parse()
	if err := run(plan); err != nil {
		log.Fatal(err)
	}
}

func run(plan plan) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if plan.dir, err = os.MkdirTemp("", "wfsoak-"); err != nil {
		return err
	}
	if err := plan.soak(ctx); err != nil {
		return fmt.Errorf("%w\nthe workspace and its %s are kept in %s", err, logFile, plan.dir)
	}
	return os.RemoveAll(plan.dir)
}
