package report

import (
	"fmt"
	"math"
	"strings"
)

// The targets of jobs.
var (
	eachJobsSpeed = AtLeast(1)
	meanSpeed     = AtLeast(2)
	longestWait   = AtMost(50)
	peakMemory    = AtMost(512)
	linearGrowth  = AtMost(1.5)
)

// JobTable sets wftui beside one peer, job by job. Without a peer, it sets each job beside a smaller one.
type JobTable struct {
	Title, Peer string
	Smaller     int // how many times
	Jobs        []Job
}

// Job names the measures of one row.
type Job struct {
	Name                         string
	PeerTime, Time, Wait, Memory Measure
	SmallerTime                  Measure
}

// Jobs returns the medians of a table, in which a figure that misses its target is bold.
func (r *Results) Jobs(jobs JobTable) string {
	if jobs.Peer == "" {
		return r.growth(jobs)
	}
	table := newTable("Job", jobs.Peer, Wftui, "Speed against "+jobs.Peer, "Longest decision elsewhere", "Peak memory")
	product, compared := 1.0, 0
	for _, job := range jobs.Jobs {
		theirs, ours := r.find(jobs.Peer, job.PeerTime), r.find(Wftui, job.Time)
		if theirs == nil || ours == nil {
			table.add(job.Name, "", "not measured", "", "", "")
			continue
		}
		speed := theirs.median() / ours.median()
		product *= speed
		compared++
		table.add(job.Name, format(theirs.median(), Seconds), format(ours.median(), Seconds), eachJobsSpeed.marked(speed, times),
			longestWait.marked(r.find(Wftui, job.Wait).median(), Milliseconds), peakMemory.marked(r.find(Wftui, job.Memory).median(), Mebibytes))
	}
	if compared > 0 {
		table.add(fmt.Sprintf("Geometric mean of %d", compared), "", "", meanSpeed.marked(math.Pow(product, 1/float64(compared)), times), "", "")
	}
	targets := []string{eachJobsSpeed.describe(times), "their mean " + meanSpeed.describe(times), longestWait.describe(Milliseconds), peakMemory.describe(Mebibytes)}
	return fmt.Sprintf("%s. Bold misses its target: %s.\n\n%s", jobs.Title, strings.Join(targets, ", "), table)
}

func (r *Results) growth(jobs JobTable) string {
	table := newTable("Job", "Time", "Growth of the time per item", "Longest decision elsewhere", "Peak memory")
	for _, job := range jobs.Jobs {
		small, full := r.find(Wftui, job.SmallerTime), r.find(Wftui, job.Time)
		if small == nil || full == nil {
			table.add(job.Name, "not measured", "", "", "")
			continue
		}
		var wait string // a restore has the workspace to itself
		if waits := r.find(Wftui, job.Wait); waits != nil {
			wait = longestWait.marked(waits.median(), Milliseconds)
		}
		table.add(job.Name, format(full.median(), Seconds), linearGrowth.marked(full.median()/small.median()/float64(jobs.Smaller), times),
			wait, peakMemory.marked(r.find(Wftui, job.Memory).median(), Mebibytes))
	}
	targets := []string{linearGrowth.describe(times), longestWait.describe(Milliseconds), peakMemory.describe(Mebibytes)}
	return fmt.Sprintf("%s. Growth is against a job %d times smaller. Bold misses its target: %s.\n\n%s", jobs.Title, jobs.Smaller, strings.Join(targets, ", "), table)
}

func (t Target) marked(figure float64, unit Unit) string {
	if t.isMet(figure) {
		return format(figure, unit)
	}
	return "**" + format(figure, unit) + "**"
}
