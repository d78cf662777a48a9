package service_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

var wayBackSeeds = flag.Int("way-back-seeds", 60, "how many stories TestWaysBackCrossMoves tells")

// A story has a few pages share three addresses, so that releases and bulk runs are taken back after all kinds of
// moves, take-downs and refusals. A title is a page's name, a slash and a number.
type story struct {
	newsroom
	random *rand.Rand
	told   []string
	serial int

	drafts    map[string]string // titles by path
	takenDown map[string]int    // by name, the length of told when somebody last withdrew the page
	refused   map[string]bool   // titles
	changes   []*storyChange    // that can be taken back
	wentBack  bool
}

// storyChange is a release or a bulk run. Its maps have titles by address.
type storyChange struct {
	at            int
	before, after map[string]string
	takeBack      func()
}

var storyAddresses = []string{"/content/site/a", "/content/site/b", "/content/site/c"}

func nameIn(title string) string { return strings.Split(title, "/")[0] }

// addressesOf returns where a page is, among titles by address.
func addressesOf(name string, titles map[string]string) (addresses []string) {
	for _, address := range storyAddresses {
		if nameIn(titles[address]) == name {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func TestWaysBackCrossMoves(t *testing.T) {
	if testing.Short() {
		t.Skip("one user at a time gives the race detector nothing to find")
	}
	for seed := range *wayBackSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := &story{
				newsroom: newNewsroom(t), random: rand.New(rand.NewPCG(uint64(seed), 0)),
				drafts: map[string]string{}, takenDown: map[string]int{}, refused: map[string]bool{},
			}
			for _, address := range storyAddresses[:2] {
				s.write(address)
				s.publish(address)
			}
			for range 3 {
				s.meanwhile(3, true)
				s.change()
				s.meanwhile(4, false)
				if len(s.changes) > 0 && s.random.IntN(4) > 0 {
					s.takeBack()
				}
			}
		})
	}
}

func (s *story) tell(words ...any) {
	s.told = append(s.told, strings.ReplaceAll(fmt.Sprintln(words...), "/content/site", ""))
}

func (s *story) failf(format string, args ...any) {
	s.T.Helper()
	s.T.Fatalf(format+", after\n%s", append(args, strings.Join(s.told, ""))...)
}

func (s *story) address() string { return storyAddresses[s.random.IntN(len(storyAddresses))] }

// public returns the live titles by address.
func (s *story) public() map[string]string {
	titles := map[string]string{}
	for _, address := range storyAddresses {
		if title := s.live(address); title != "" {
			titles[address] = title
		}
	}
	return titles
}

// meanwhile does up to some things that are not going to be taken back.
func (s *story) meanwhile(most int, onlyDrafts bool) {
	kinds := []func(string){s.write, s.move, s.move, s.move}
	if !onlyDrafts {
		kinds = append(kinds, s.write, s.publish, s.publish, s.publish, s.withdraw, s.withdraw, s.refuse, s.delete, s.rollBack)
	}
	for range s.random.IntN(most + 1) {
		kinds[s.random.IntN(len(kinds))](s.address())
	}
}

// write edits a page, or adds one with a file that holds its name.
func (s *story) write(path string) {
	s.serial++
	name := nameIn(s.drafts[path])
	if name == "" {
		name = fmt.Sprint("page", s.serial)
		s.addFile(s.Page(path, name)+"/file.txt", name)
	}
	s.drafts[path] = fmt.Sprint(name, "/", s.serial)
	s.Edit(s.author, path, "jcr:title", s.drafts[path])
	s.tell("write", path, s.drafts[path])
}

func (s *story) move(from string) {
	if to := s.address(); s.drafts[from] != "" && s.drafts[to] == "" {
		s.newsroom.move(from, to)
		s.drafts[to], s.drafts[from] = s.drafts[from], ""
		s.tell("move", from, to)
	}
}

func (s *story) delete(path string) {
	if s.drafts[path] != "" {
		s.remove(path)
		s.drafts[path] = ""
		s.tell("delete", path)
	}
}

func (s *story) publish(path string) {
	if s.drafts[path] != "" && s.tryToPublish(path) == "" {
		s.tell("publish", path, "gives", s.public())
	}
}

func (s *story) withdraw(path string) {
	before := s.public()
	if s.tryStart(s.Admin, api.StartRequest{Model: "unpublish_example", Payload: path}) != "" {
		return
	}
	after := s.public()
	s.tell("withdraw", path, "gives", after)
	for address, title := range before {
		if after[address] == "" {
			s.takenDown[nameIn(title)] = len(s.told)
		}
	}
}

func (s *story) rollBack(path string) {
	if s.tryRollback(path, "") == "<nil>" {
		s.tell("roll back", path, "gives", s.public())
		s.checkPagesAreWhole()
		s.wentBack = true
	}
}

func (s *story) refuse(path string) {
	if s.drafts[path] != "" {
		id := s.Start(s.Admin, "request_for_activation", path).ID
		s.Complete(s.first, "Reject")
		s.Must(s.terminate(s.Admin, id))
		s.refused[s.drafts[path]] = true
		s.tell("refuse", path)
	}
}

// change publishes or withdraws some pages in a way that can be taken back.
func (s *story) change() {
	paths := slices.DeleteFunc(slices.Clone(storyAddresses), func(path string) bool { return s.drafts[path] == "" || s.random.IntN(4) == 0 })
	if len(paths) == 0 {
		return
	}
	c, withdraws := &storyChange{before: s.public()}, s.random.IntN(5) == 0
	way := []string{"run", "release", "campaign"}[s.random.IntN(3)]
	if way == "run" {
		plan := api.RunPlan{Model: map[bool]string{false: "publish_example", true: "unpublish_example"}[withdraws], InFlight: 1}
		run := servicetest.Call(s.Workspace, s.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: paths})
		c.takeBack = func() { _, _ = api.UndoRun.Call(s.T.Context(), s.Admin, api.UndoRequest{ID: run.ID}) } // all of it may have failed
	} else {
		c.takeBack = s.launch(api.ReleaseMembers{Name: fmt.Sprint("r", len(s.told)), Paths: paths, Withdraw: withdraws}, way == "campaign")
	}
	c.after = s.public()
	s.tell(way, paths, "withdraws:", withdraws, "gives", c.after)
	c.at, s.changes = len(s.told), append(s.changes, c)
	for _, title := range c.after {
		if !slices.Contains(slices.Collect(maps.Values(c.before)), title) || way != "run" && !withdraws {
			delete(s.refused, title)
		}
	}
}

func (s *story) launch(members api.ReleaseMembers, endsByItself bool) (takeBack func()) {
	servicetest.Call(s.Workspace, s.Admin, api.CreateRelease, members)
	servicetest.Call(s.Workspace, s.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: members.Name})
	s.show(s.first)
	s.Complete(s.first, "Approve")
	s.Advance(time.Second)
	return func() {
		if endsByItself {
			servicetest.Call(s.Workspace, s.Admin, api.RescheduleRelease, api.RescheduleRequest{Name: members.Name, Until: "1m"})
		} else {
			servicetest.Call(s.Workspace, s.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: members.Name})
		}
		s.Advance(time.Minute)
	}
}

func (s *story) takeBack() {
	i := s.random.IntN(len(s.changes))
	c, found, isUndisturbed := s.changes[i], s.public(), s.changes[i].at == len(s.told) && len(s.refused) == 0
	s.changes = slices.Delete(s.changes, i, i+1)
	c.takeBack()
	left := s.public()
	s.tell("take back line", c.at, "gives", left)
	for address, title := range left {
		s.checkLive(c, address, title, found)
	}
	s.checkPagesAreWhole()
	if !s.wentBack { // after which a way back also takes back what an earlier one had to leave
		if isUndisturbed && !maps.Equal(left, c.before) {
			s.failf("%v has not come back", c.before)
		}
		for address, title := range found {
			s.checkKept(c, address, title, left)
		}
	}
	s.wentBack = true
}

func (s *story) checkPagesAreWhole() {
	public := s.public()
	for _, address := range storyAddresses {
		name := nameIn(public[address])
		if file, _ := os.ReadFile(filepath.Join(s.PublishDir, address, "file.txt")); string(file) != name {
			s.failf("%s has the file of %q", address, file)
		}
		if name != "" && len(addressesOf(name, public)) > 1 {
			s.failf("%s is live twice", name)
		}
	}
}

// checkLive judges a page that is live after a way back.
func (s *story) checkLive(c *storyChange, address, title string, found map[string]string) {
	name := nameIn(title)
	switch {
	case found[address] == title:
	case s.refused[title] && !slices.Contains(slices.Collect(maps.Values(found)), title):
		s.failf("the refused %s has gone live", title)
	case s.takenDown[name] > c.at && len(addressesOf(name, found)) == 0:
		s.failf("the withdrawn %s is live again", name)
	}
}

// checkKept judges what has become of a page that was live when a way back began.
func (s *story) checkKept(c *storyChange, address, title string, left map[string]string) {
	name := nameIn(title)
	isOthersWork := c.after[address] != title || c.before[address] == title
	switch {
	case isOthersWork && left[address] != title:
		s.failf("%s at %s was not the work of what was taken back", title, address)
	case len(addressesOf(name, c.before)) > 0 && len(addressesOf(name, left)) == 0:
		s.failf("%s was live before and after, and is down", name)
	}
}
