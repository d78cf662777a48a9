package server

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

func TestTwoPeopleGoThroughTwoRoundsOverSSH(t *testing.T) {
	t.Parallel()
	const backspace = "\x7f"
	s := newSite(t)
	ana, rita := s.person("ana"), s.person("rita", "reviewers")
	call(s, api.AddGrant, api.Grant{Principal: "ana", Right: "write", Path: page})
	call(s, api.SetProperties, api.SetRequest{Path: page + "/jcr:content", Properties: data.Map{
		"jcr:title": data.Text("Season pass"), "text": data.Text(`<p>Welcome aboard.</p><p>A pass costs <b>$49</b></p>`),
	}})
	ana.mustRun("start request_for_activation " + page)
	author, reviewer := ana.console(), rita.console()

	// Round 1: a comment on the price, an answer while the review is open, and a rejection.
	reviewer.Await("Welcome aboard.")
	reviewer.Press("\r")
	reviewer.Await("s suggest")
	reviewer.Press("jjcIs that this year's price?\r")
	reviewer.Await("rita just now")
	ana.mustRun("task comment 1.1 'I will ask, @rita' --reply 1")
	reviewer.Await("I will ask, @rita")
	reviewer.Press("xIt is $59 now\r")

	// The author reads why, mistypes the price, and resubmits.
	author.Await("It is $59 now")
	author.Press("\r")
	author.Await("c comment  r resolve")
	author.Press("ke" + backspace + backspace + "590\r")
	author.Await("$590")
	author.Await("a resubmit")
	author.Press("aMended\r")

	// Round 2 opens on the slip. It is mended while the review is open, and then approved.
	reviewer.Await("round 2")
	reviewer.Press("\r")
	reviewer.Await("▌~ A pass costs $49 590")
	task := call(s, api.Inbox, api.InboxRequest{All: true}).Items[0].ID
	ana.mustRun("task comment " + task + " Sorry --quote '$590' --suggest '$59'")
	ana.mustRun("task accept " + task + " 2")
	reviewer.Await("applied by ana")
	reviewer.Press("a\r")
	reviewer.Await("u takes it back")
	reviewer.Press("q")
	if status := reviewer.exitStatus(); status != 0 {
		t.Errorf("ssh exited with %d", status)
	}
	published := call(s, api.GetNode, api.NodeRequest{Path: page + "/jcr:content", Published: true})
	if text := published.Properties["text"].String(); !strings.HasSuffix(text, "<p>A pass costs <b>$59</b></p>") {
		t.Errorf("published %s", text)
	}
}

func (p *person) mustRun(command string) {
	p.site.t.Helper()
	if output, status := p.run(command); status != 0 {
		p.site.t.Fatalf("%s: %s", command, output)
	}
}
