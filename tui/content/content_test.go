package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/bulk"
	"github.com/wftui/wftui/tui/content"
	"github.com/wftui/wftui/tui/tuitest"
)

const about, news, offers = "/content/site/about", "/content/site/news", "/content/site/offers"

func site(t *testing.T) *servicetest.Workspace {
	t.Parallel()
	w := servicetest.New(t)
	w.Page(about, "About us")
	w.Page(news, "Harbour news")
	w.Page(offers, "Winter offers")
	w.Page("/content/secret/plans", "Harbour plans")
	return w
}

// inSite opens a console in /content/site, with the cursor on "about".
func inSite(t *testing.T, client api.Client) *tuitest.Console {
	return tuitest.Open(t, client, content.Entry(), bulk.Entry()).Press("enter").See("/content/site 3")
}

func wantSelected(t *testing.T, console *tuitest.Console, name string) {
	t.Helper()
	if !strings.HasPrefix(console.Selected(), name) {
		t.Fatalf("the cursor is on %q, want %s:\n%s", console.Selected(), name, console.Screen())
	}
}

func TestBrowsingDownAndUp(t *testing.T) {
	console := inSite(t, site(t).Admin).Press("j").See(news, "not published")
	console.Press("]", "]").See("jcr:title", "cq:Page").Press("l").See(news+" 1", "cq:PageContent").Press("h")
	wantSelected(t, console, "news")
	console.Press("o").Type("/content/secret/plans").Press("enter").See("one node").Press("esc").See("/content/secret 1")
}

func TestSearchAndQuery(t *testing.T) {
	console := inSite(t, site(t).Admin)
	console.Press("/").Type(`HARB'"`).Press("enter").See("/content/site 1", news, "Harbour news").Press("esc").See("/content/site 3")
	console.Press("f").Type("type=cq:Page&fulltext=harbour").See("✓ 2 matches").Press("ctrl+s").See("Matches 2", "Harbour plans")
	console.Press("B").Type("request_for_activation").Press("enter").See("✓ 2 matches").Press("esc", "esc").See("/content/site 3")
}

func TestSearchFindsAPageByItsName(t *testing.T) {
	w := site(t)
	w.Edit(w.Admin, "/content/site/offers", "jcr:title", "Bargains")
	inSite(t, w.Admin).Press("/").Type("Offer").Press("enter").See("/content/site 1", "Bargains")
}

func TestMatchesArePaged(t *testing.T) {
	w := site(t)
	var members []string
	for i := range 250 {
		members = append(members, fmt.Sprintf(`"n%03d": {}`, i))
	}
	_, err := api.Import.Upload(t.Context(), w.Admin, api.ImportRequest{Name: "many.json", To: "/many"}, strings.NewReader("{"+strings.Join(members, ",")+"}"))
	w.Must(err)
	console := inSite(t, w.Admin).Press("f").Type("path=/many").Press("ctrl+s").See("Matches 100+").Press("G").See("250 of 250")
	wantSelected(t, console, "/many/n249")
}

func TestPropertiesAreSetTypedAndRemoved(t *testing.T) {
	w := site(t)
	console := inSite(t, w.Admin)
	console.Press("e").Type("jcr:title").Press("enter").Type(" all").Press("ctrl+s").See("Saved jcr:title", "About us all")
	console.Press("e").Type("tags").Press("enter").Type(`["a"`).Press("tab", "j", "ctrl+s").See("This is not JSON").Type("]").Press("ctrl+s").See("Saved tags")
	if got := string(w.Props(about)["tags"]); got != `["a"]` {
		t.Errorf("tags is %s, want a list", got)
	}
	console.Press("e").Type("tags").Press("enter").See("● JSON").Press("tab", "r", "enter").See("Removed tags")
}

func TestADateStaysADate(t *testing.T) {
	w := site(t)
	body := about + "/jcr:content"
	servicetest.Call(w, w.Admin, api.SetProperties, api.SetRequest{Path: body, Properties: data.Map{"due": data.Value(`{"type":"Date","value":"2027-03-01"}`)}})
	inSite(t, w.Admin).Press("e").Type("due").Press("enter", "ctrl+u").Type("2028-05-01").Press("ctrl+s").See("Saved due")
	if node := servicetest.Call(w, w.Admin, api.GetNode, api.NodeRequest{Path: body}); node.Types["due"] != "Date" || !strings.HasPrefix(node.Properties["due"].String(), "2028-05-01") {
		t.Errorf("due is the %s %s", node.Types["due"], node.Properties["due"])
	}
}

func TestAddMoveAndDelete(t *testing.T) {
	console := inSite(t, site(t).Admin)
	console.Press("n").Type("old").Press("tab", "s", "ctrl+s").See("/content/site 4", "sling:Folder")
	wantSelected(t, console, "old")
	console.Press("m").Type("er").Press("enter").See("Moved /content/site/old")
	wantSelected(t, console, "older")
	console.Press("g", "space", "space", "m").Type("/older").Press("enter").See("Moved 2 nodes", "/content/site/older 2")
	console.Press("h", "d").See("Delete /content/site/older?", "5 nodes").Press("enter").See("/content/site 2")
	console.Press("d", "y").See("Deleted", "/content/site 1")
}

func TestMarkedNodesStartWorkflowsOrARun(t *testing.T) {
	w := site(t)
	w.Sync("{id: stamp, steps: [{process: set, args: {stamped: today}}]}")
	console := inSite(t, w.Admin)
	console.Press("space", "space", "w").Type("request_for_activation").Press("enter").See(about, news).Press("ctrl+s").See("on 2 payloads").SeeNo("marked")
	if started := servicetest.Call(w, w.Admin, api.ListInstances, api.ListInstancesRequest{}).Items; len(started) != 2 {
		t.Errorf("%d instances were started, want 2", len(started))
	}
	console.Press("space", "k", "space", "b").Type("stamp").Press("enter", "ctrl+s").See("Run stamp on 2 payloads?").Press("y").See("✓ 2 succeeded")
	if w.Props(about)["stamped"] != nil || w.Props(offers)["stamped"] == nil {
		t.Error("the run did not keep to the marked pages")
	}
}

func TestAUserSeesAndChangesOnlyWhatIsGranted(t *testing.T) {
	w := site(t)
	reader := w.User("reader")
	tuitest.Open(t, reader, content.Entry()).See("nothing here that you may read")

	w.Grant("reader", access.Read, news)
	console := tuitest.Open(t, reader, content.Entry()).See("/content 1", "only what lies further down").Press("enter").See("/content/site 1")
	console.Press("e").Type("jcr:title").Press("enter").Type("!").Press("ctrl+s").See("no write grant").Press("esc")
	console.Press("f").Type("fulltext=harbour&type=cq:Page").See("✓ 1 match").Press("ctrl+s", "?").SeeNo("bulk run")
}

func TestGoingToAPageShowsItsTitle(t *testing.T) {
	w := servicetest.New(t)
	page := w.Page("/content/site/joe's", "Breakfast")
	console := tuitest.Open(t, w.Admin, content.Entry()).Press("o").Type(page).Press("enter").See("one node")
	if row := console.Selected(); !strings.Contains(row, "Breakfast") {
		t.Errorf("the row is %q", row)
	}
}
