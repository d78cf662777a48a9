// Command wfbench measures wftui beside other workflow engines, and prints a Markdown report.
//
//	go -C cmd/wfbench run . [flags] [workloads]
//
// It builds wftui from this checkout, and drives it as users do: through the binary, its socket and
// SSH, with default settings. It needs Linux, PostgreSQL's server programs for DBOS, River and shared stores,
// the temporal command for Temporal, restate-server for Restate, python3 and node for scripts,
// convert and vips for renditions, and git for whole-site jobs.
// Every trial has its own servers, on loopback, and its own data.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/workload"
)

func main() {
	plan, err := parseArguments()
	if err != nil {
		fmt.Fprintln(os.Stderr, "wfbench:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = plan.Run(ctx, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "wfbench:", err)
		os.Exit(1)
	}
}

func parseArguments() (plan workload.Plan, err error) {
	flag.IntVar(&plan.Runs, "runs", 3, "how often to run each trial")
	flag.Float64Var(&plan.Scale, "scale", 1, "multiplies wftui's numbers of payloads, instances and consoles, and all of upkeep's sizes")
	flag.Float64Var(&plan.PeerScale, "peer-scale", 1, "multiplies the peers' numbers of instances, which are about ten seconds' worth")
	flag.StringVar(&plan.Source, "source", "../..", "the checkout of wftui to build")
	flag.StringVar(&plan.Binary, "binary", "", "a wftui to measure, in place of building one")
	flag.StringVar(&plan.SitePages, "site-pages", "", "a FileVault folder whose pages the site workloads copy (default: generated pages)")
	sizes := flag.String("site-sizes", "10000", "the numbers of pages for the site workloads, as in 10000,100000")
	flag.StringVar(&plan.Dir, "dir", os.TempDir(), "where data goes; on a file system in memory, syncing is free and the figures mean nothing")
	flag.Int64Var(&plan.MemoryMiB, "memory", 4096, "the MiB of memory that one trial may take, with all its servers")
	peers := flag.String("peers", strings.Join(names(peer.All()), ","), "the engines to compare with, or none")
	flag.Usage = usage
	flag.Parse()

	if plan.Runs < 1 || plan.Scale <= 0 || plan.PeerScale <= 0 {
		return plan, errors.New("-runs, -scale and -peer-scale must be above zero")
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		pages, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil || pages < 1 {
			return plan, fmt.Errorf("-site-sizes takes numbers above zero, and not %q", size)
		}
		plan.SiteSizes = append(plan.SiteSizes, pages)
	}
	if *peers != "none" {
		if plan.Peers, err = choose("peer", peer.All(), strings.Split(*peers, ",")); err != nil {
			return plan, err
		}
	}
	plan.Workloads, err = choose("workload", workload.All(), flag.Args())
	return plan, err
}

func usage() {
	out := flag.CommandLine.Output()
	fmt.Fprint(out, "Usage: go -C cmd/wfbench run . [flags] [workloads]\n\nWorkloads (default: all):\n")
	for _, w := range workload.All() {
		fmt.Fprintf(out, "  %-15s %s\n", w.Name, w.About)
	}
	fmt.Fprint(out, "\nFlags:\n")
	flag.PrintDefaults()
	fmt.Fprint(out, "\nOne quick row:\n  go -C cmd/wfbench run . -runs 1 -peers dbos auto5\n")
}
