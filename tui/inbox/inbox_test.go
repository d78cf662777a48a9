package inbox_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestSearchSortAndGroup(t *testing.T) {
	d := newDesk(t)
	for _, story := range [][2]string{{"Tides", "south"}, {"Fares", "north"}, {"Crew", "south"}} {
		d.request("review", story[0], data.Map{"region": data.Text(story[1])})
	}
	console := d.console(d.reviewer)

	wantSelected(t, console.Press("/").Type("nor").See("Inbox 1"), "Fares")
	console.Type("x").See("No task matches").Press("esc").See("Inbox 3")
	wantSelected(t, console.Press("s").Type("reg").Press("enter", "g").See("by region"), "Fares")
	wantSelected(t, console.Press("s").Type("age").Press("enter", "S", "g"), "Crew")
	console.Press("v").Type("region").Press("enter").See("grouped by region", "│   north", "│   south")
	console.Press("f").Type("survey").Press("ctrl+s").See("No task matches").Press("esc").See("Inbox 3")
}

func TestClaimCommentDelegateAndStepBack(t *testing.T) {
	d := newDesk(t)
	d.requests(1)
	reviewer, colleague := d.console(d.reviewer), d.console(d.colleague)

	reviewer.Press("C").See("◆ reviewer")
	colleague.See("◆ reviewer").Press("a").See("has claimed this task")
	reviewer.Press("R").SeeNo("◆").Press("c").Type("Asked the crew").Press("enter")
	colleague.See("“Asked the crew”")

	reviewer.Press("D").Type("coll").Press("enter", "enter").See("Delegated to colleague", "Nothing waits for you")
	colleague.Press("x", "enter").See("Nothing waits for you")
	d.console(d.author).Press("b", "enter").See("Stepped back")
	d.wantOpen(d.colleague, "Story 1")
}

func TestAnAdministratorFindsUnattendedTasksAndReassignsThem(t *testing.T) {
	d := newDesk(t)
	d.Sync("{id: orphan, starters: [everyone], steps: [{title: Check, participant: leaver}]}")
	d.request("orphan", "Forgotten", nil)
	d.requests(1)
	console := d.console(d.Admin).See("Inbox 1", "! nobody", "Nobody can act on it")

	console.Press("E").See("Everyone's tasks 2").Press("L", "tab").Type("reviewer").Press("ctrl+s")
	console.See("Reassign 1 task from leaver to reviewer?").Press("y").SeeNo("! nobody")
	d.wantOpen(d.reviewer, "Forgotten, Story 1")
	d.console(d.reviewer).Press("E", "L").SeeNo("Everyone's").SeeNo("Reassign")
}

func TestChangesAreShownWordByWordWithoutColourToo(t *testing.T) {
	d := newDesk(t)
	first := d.request("review", "A pass costs 96 euros", nil)
	d.decideElsewhere(first, "Approve")
	d.Edit(d.author, first.Payload, "jcr:title", "A pass costs 99 euros")
	d.Start(d.author, "review", first.Payload)

	d.console(d.reviewer).Send(tea.ColorProfileMsg{Profile: colorprofile.ASCII}).See("A pass costs [-96-] {+99+} euros").Click("Changes•").See("jcr:title")
}

func TestAReviewerSeesThePicture(t *testing.T) {
	d := newDesk(t)
	picture := image.NewRGBA(image.Rect(0, 0, 300, 200))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	d.Must(png.Encode(&file, picture))
	_, err := api.AddNode.Upload(t.Context(), d.Admin, api.AddRequest{Path: "/content/dam/red.png", File: true}, &file)
	d.Must(err)
	page := d.Page("/content/site/gallery", "Gallery")
	servicetest.Call(d.Workspace, d.Admin, api.AddNode, api.AddRequest{
		Path: page + "/jcr:content/image", Properties: data.Map{"fileReference": data.Text("/content/dam/red.png")},
	})
	d.Start(d.author, "review", page)
	d.Start(d.author, "review", "/content/dam/red.png")

	console := d.console(d.reviewer)
	for range 2 {
		if !strings.Contains(console.See("▀▀▀").Styled(), "38;2;255;0;0") {
			t.Errorf("the picture is not red:\n%q", console.Styled())
		}
		console.Press("j")
	}
	console.Press(slices.Repeat([]string{"J"}, 30)...)
	console.See("Renditions")
	console.Send(tea.ColorProfileMsg{Profile: colorprofile.ASCII}).See("red.png").SeeNo("▀")
}

func TestATaskOpensItsInstance(t *testing.T) {
	d := newDesk(t)
	d.requests(2)
	d.console(d.reviewer).Press("i").See("Instances 1", "page-1", "▶ Review").Press("esc").See("Instances 2")
}
