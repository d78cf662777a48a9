package workload

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/cmd/wfbench/internal/realsite"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

// siteJob is one job on a whole site, as wftui and as Git do it. Each starts from what the one before left.
type siteJob struct {
	name  string
	wftui string // arguments, in which SITE is the folder of pages and OUT a file to write
	git   string // a shell command, run in the folder of pages
	pages string // the node below which wftui must then find every page, or "" if none may be left
}

const (
	movedPath = "/content/moved"
	allPages  = "--query type=cq:Page&path=" + realsite.Path

	// gitShell makes Git sync what it commits, as wftui does, and keeps its housekeeping out of the timing.
	gitShell = `set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git() { command git -c user.name=n -c user.email=n@example.com -c gc.auto=0 -c maintenance.auto=false -c core.fsync=committed -c core.fsyncMethod=batch "$@"; }
`
)

var ownerModel = wftui.Model{ID: "owner", Steps: []string{"{process: set, args: {owner: web}}"}}

var siteJobs = []siteJob{
	{"Import", "import SITE", "git add -A; git commit -qm import", realsite.Path},
	{"Import, unchanged", "import SITE", "git add --renormalize .", realsite.Path},
	{
		"Set one property on each", "bulk start --model owner " + allPages,
		`find jcr_root -name .content.xml -print0 | xargs -0 sed -i '0,/jcr:title=/s//owner="web" &/'; git commit -qam set`, realsite.Path,
	},
	{"Undo that", "bulk undo 1", "git revert --no-edit HEAD", realsite.Path},
	{"Publish", "bulk start --model publish_example " + allPages, "git checkout-index -a --prefix=../out/; sync -f ../out", realsite.Path},
	{"Export", "content export " + realsite.Path + " OUT", "git archive -o ../export.zip HEAD", realsite.Path},
	{"Move", "content mv " + realsite.Path + " " + movedPath, "git mv jcr_root" + realsite.Path + " jcr_root" + movedPath + "; git commit -qm move", movedPath},
	{"Remove", "content rm " + movedPath, "git rm -rq jcr_root; git commit -qm remove", ""},
}

func (j siteJob) arguments(site, out string) []string {
	arguments := strings.Fields(j.wftui)
	for i, argument := range arguments {
		arguments[i] = strings.NewReplacer("SITE", site, "OUT", out).Replace(argument)
	}
	return arguments
}

func (j siteJob) verification(pages int) serverJob {
	if j.pages == "" {
		return finds(0, pagesBelow(movedPath))
	}
	return finds(pages, pagesBelow(j.pages))
}

func pagesBelow(path string) string { return "type=cq:Page&path=" + path }

// siteRun is the jobs on one size of site and one store.
type siteRun struct {
	pages    int
	postgres bool
}

func (r siteRun) String() string {
	if r.postgres {
		return fmt.Sprintf("%d pages on PostgreSQL", r.pages)
	}
	return fmt.Sprintf("%d pages", r.pages)
}

func (r siteRun) measures(job string) report.Job {
	measure := func(what string, unit report.Unit) report.Measure {
		return report.Measure{Name: fmt.Sprintf("%s, %s%s", job, r, what), Unit: unit}
	}
	return report.Job{
		Name: job, Time: measure("", report.Seconds),
		Wait: measure(", longest decision", report.Milliseconds), Memory: measure(", peak memory", report.Mebibytes),
	}
}

// gitTime is the same figure for either store.
func (r siteRun) gitTime(job siteJob) report.Measure {
	return siteRun{pages: r.pages}.measures(job.name).Time
}
