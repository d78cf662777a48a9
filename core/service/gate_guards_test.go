package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/plugins/sdk"
)

// planned returns the calendar's entries, each as its id and how far off it is.
func (w newsroom) planned() string {
	var entries []string
	for _, entry := range servicetest.Call(w.Workspace, w.Admin, api.ListCalendar, api.None{}) {
		entries = append(entries, fmt.Sprint(entry.ID, " ", entry.Time.Sub(w.Clock.Now())))
	}
	return strings.Join(entries, "; ")
}

// noteTranslation adds a page that translates the newsroom's, with the same text.
func (w newsroom) noteTranslation() string {
	translation := w.Page(page+"-de", "Entwurf")
	w.Edit(w.Admin, translation, "text", w.Props(page)["text"].String())
	w.Must(atGate(w.Workspace, func(g gate.Gate) error {
		gate.NoteOriginal(g.Tx, gate.DocumentAt(g.Tx, translation), repository.Stat(g.Tx, page).Revision)
		return nil
	}))
	return translation
}

func TestAnOnTimeIsCalledOffOnlyByAPublisherAndOnlyIfItIsTheOneMeant(t *testing.T) {
	w := newNewsroom(t)
	publishIn := func(wait time.Duration) (schedule uint64) {
		w.Edit(w.author, page, "onTime", w.timeIn(wait))
		w.runToEnd("publish_example", page)
		w.Must(atGate(w.Workspace, func(g gate.Gate) error {
			schedule = gate.Deferrals.Get(g.Tx, page).Schedule.Number
			return nil
		}))
		return schedule
	}
	callOff := func(user string, schedule uint64) string {
		return fmt.Sprint(atGate(w.Workspace, func(g gate.Gate) error { return g.CallOff(page, schedule, access.Identify(g.Tx, user)) }))
	}
	replaced, current := publishIn(2*time.Hour), publishIn(time.Hour)
	wantText(t, callOff("author", current), "no publish grant")
	wantText(t, callOff(access.Admin, replaced), "has come or been replaced")
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	wantText(t, callOff(access.Admin, current), "has come or been replaced")
}

func TestActivatingAMissingComponentDoesNotPublishItsPage(t *testing.T) {
	w := newNewsroom(t, sdk.Step("teaser", "Publish the teaser", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(page + "/jcr:content/teaser")
		return nil
	}))
	model := w.Sync("{id: m, steps: [{process: teaser}]}")
	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: model, Payload: w.Page(page+"-2", "Other")}), "jcr:content/teaser")
	w.wantLive(page, "")
}

func TestAPageWithTooManyPartsIsNotPublished(t *testing.T) {
	w := newNewsroom(t, sdk.Step("fill", "Add many parts", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		for i := range 99 {
			job.Add(fmt.Sprint(job.Payload(), "/", i), "sling:Folder")
		}
		return nil
	}))
	model := w.Sync("{id: m, steps: [{process: fill}]}")
	for i := range repository.MaxPayloadDocuments / 100 {
		w.runToEnd(model, w.addPart(fmt.Sprint(i)))
	}
	wantText(t, fmt.Sprint(atGate(w.Workspace, func(g gate.Gate) error {
		_, err := gate.Draw(g.Tx, gate.Spec{Publish: []string{page}})
		return err
	})), repository.TooLarge(page).Error())
}

func TestALinkThatIsSpelledToLeadElsewhereTakesNothingAlong(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	draft := w.Page(page+"-2", "Unseen")
	w.Edit(w.author, page, "image", strings.Replace(secret, "/dam/", "/%64am/", 1))
	w.Edit(w.author, page, "link", "/content/dam/.."+strings.TrimPrefix(draft, "/content"))
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), page)
	w.wantLive(photo, "First")
	w.wantLive(secret, "")
	w.wantLive(draft, "")
}

func TestManyLinksToOneAssetCountAsOneReference(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	var text strings.Builder
	for i := range gate.MaxReferences + 1 {
		fmt.Fprintf(&text, `<img src="%s?width=%d">`, photo, i)
	}
	w.Edit(w.author, page, "text", text.String())
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), page)
	w.wantLive(photo, "First")
}

func TestATranslationKeepsABarredLinksWriterThoughItsOriginalHasHadManyLinksSince(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	translation := w.noteTranslation()
	for i := range 40 {
		w.Edit(w.author, page, "text", fmt.Sprintf("/content/dam/open/%d.png", i))
	}
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), translation)
	w.wantLive(photo, "First")
	w.wantLive(secret, "")
}

func TestATranslationsTaskListsALiveAssetWhoeverLinkedItsOriginalToIt(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.runToEnd("publish_example", secret)
	w.Start(w.Admin, w.Sync("{id: m, steps: [{participant: first}, {process: activate, args: {assets: true}}]}"), w.noteTranslation())
	wantEqual(t, fmt.Sprint(w.show(w.first).LeftOut), "[]")
}

func TestATranslationIsPublishedThoughItsOriginalHasBeenErased(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	translation := w.noteTranslation()
	w.remove(page)
	servicetest.Call(w.Workspace, w.Admin, api.EraseContent, api.EraseRequest{Path: page})
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), translation)
	w.wantLive(translation, "Entwurf")
}

func TestARefusalOfAnOriginalIsNoConcernOfItsTranslationsWithdrawal(t *testing.T) {
	w := newNewsroom(t)
	translation := w.noteTranslation()
	w.runToEnd("publish_example", translation)
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	w.Start(w.author, "request_for_withdrawal", translation)
	wantEqual(t, fmt.Sprint(w.show(w.first).Concerns), "[]")
}

func TestRestoringWhatWasLiveDoesNotMakeItsWriterAnAuthorAgain(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, page)
	w.Edit(w.first, page, "text", "Mine")
	revision := w.publishAs(page, "First")
	w.publishAs(page, "Second")
	servicetest.Call(w.Workspace, w.author, api.RestoreContent, api.RestoreContentRequest{Path: page, Revision: revision})
	w.request(reviewThenPublish)
	wantEqual(t, fmt.Sprint(w.show(w.first).Manifest[0].Authors), "[author]")
}

func TestADryRunSaysWhatIsLiveAlreadyAndWhatAWithdrawalWouldBreak(t *testing.T) {
	w := newNewsroom(t)
	user := w.Page(page+"-user", "User")
	w.Edit(w.Admin, user, "link", page)
	w.runToEnd("publish_example", user)
	revision := w.publishAs(page, "First")
	if entry := w.bulk("publish_example", true).Samples[0].Manifest[0]; entry.Live != revision || !entry.Unchanged {
		t.Errorf("publishing again shows %+v", entry)
	}
	wantEqual(t, fmt.Sprint(w.bulk("unpublish_example", true).Samples[0].Manifest[0].UsedBy), "["+user+"]")
}

func TestAnEditOutdatesWhatAWithdrawalsReviewerHasRead(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	task := w.Start(w.author, "request_for_withdrawal", page).Waiting[0].Task
	w.Edit(w.author, page, content.TitleProp, "Mended")
	wantText(t, w.Decide(w.first, task, "Approve").Error, "no longer at the revision")
	w.wantLive(page, "Draft")
}

func TestAWithdrawalShowsTheScheduledFilesOfItsPageAlsoAfterAMove(t *testing.T) {
	for _, moves := range []bool{false, true} {
		w := newNewsroom(t)
		w.runToEnd("publish_example", page)
		file := w.addPart("folder/file")
		w.Edit(w.Admin, file, "onTime", w.timeIn(time.Hour))
		w.runToEnd("publish_example", file)
		if moves {
			w.move(page, page+"-2")
		}
		w.Start(w.Admin, "request_for_withdrawal", page)
		if entries := w.show(w.first).Manifest; len(entries) != 2 || entries[1].Path != file || entries[1].With != page {
			t.Errorf("moved: %t; the task shows %+v", moves, entries)
		}
	}
}

func TestAProtectedPartThatIsNotLiveStopsNoWithdrawal(t *testing.T) {
	w := newNewsroom(t)
	w.protect(w.addPart("terms"), "request_for_activation")
	w.runToEnd("unpublish_example", page)
}

func TestALiveAssetWaitsForItsOnTimeNoMore(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, photo, "onTime", w.timeIn(5*time.Hour))
	w.runToEnd("publish_example", photo)
	servicetest.Call(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "onTime:" + photo, At: "1h"})
	w.Advance(time.Hour)
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), page)
	wantEqual(t, w.planned(), "")
}

func TestAnAssetsOnTimeLeavesTheCalendarWhenANewerRevisionWaitsWithAPage(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, photo, "onTime", w.timeIn(time.Hour))
	w.runToEnd("publish_example", photo)
	w.Edit(w.Admin, photo, content.TitleProp, "Second")
	w.Edit(w.author, page, "onTime", w.timeIn(2*time.Hour))
	w.runToEnd(w.Sync("id: all\nsteps:"+publishWithAssets), page)
	wantEqual(t, w.planned(), "onTime:"+page+" 2h0m0s")
}

func TestTheCalendarHasTheOffTimeOfWhatIsLiveBeforeThatOfWhatWaits(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "offTime", w.timeIn(2*time.Hour))
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, "onTime", w.timeIn(3*time.Hour))
	w.Edit(w.author, page, "offTime", w.timeIn(4*time.Hour))
	w.runToEnd("publish_example", page)
	servicetest.Call(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "offTime:" + page, At: "1h"})
	wantEqual(t, w.planned(), "offTime:"+page+" 1h0m0s; onTime:"+page+" 3h0m0s")
}

func TestATaskNamesNothingThatWasOverBeforeItsRequest(t *testing.T) {
	for name, past := range map[string]func(newsroom){
		"a cancelled onTime": func(w newsroom) {
			w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
			w.runToEnd("publish_example", page)
			servicetest.Call(w.Workspace, w.Admin, api.CancelCalendarEntry, api.CalendarRequest{ID: "onTime:" + page})
		},
		"a withdrawal": func(w newsroom) {
			w.runToEnd("publish_example", page)
			w.runToEnd("unpublish_example", page)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			past(w)
			w.Advance(time.Minute)
			w.request(reviewThenPublish)
			wantEqual(t, fmt.Sprint(w.show(w.first).Concerns), "[]")
		})
	}
}

func TestARollbackToWhatARequestPublishesOutdatesNoReading(t *testing.T) {
	w := newNewsroom(t)
	revision := w.publishAs(page, "First")
	w.publishAs(page, "Second")
	servicetest.Call(w.Workspace, w.author, api.RestoreContent, api.RestoreContentRequest{Path: page, Revision: revision})
	w.request(reviewThenPublish)
	w.Advance(time.Minute)
	servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page, Override: "Urgent"})
	wantAt(t, w.Complete(w.first, "Approve"), api.Completed)
}

func TestARollbackListsAFileAsAPartOfItsPage(t *testing.T) {
	w := newNewsroom(t)
	file := w.addPart("file")
	w.runToEnd("publish_example", page)
	w.runToEnd("unpublish_example", page)
	rolledBack := servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page})
	wantEqual(t, listed(rolledBack.Manifest), "publish "+page+" requested; publish "+file+" part")
}

func TestATaskSaysWhichFilesHaveChangedPlacesOrGoneSinceItOpened(t *testing.T) {
	w := newNewsroom(t)
	a, b, c := w.addPart("a"), w.addPart("b"), w.addPart("c")
	w.runToEnd("publish_example", page)
	w.request(reviewThenPublish)
	w.reorder(b, content.Name(a))
	w.remove(c)
	var edits []string
	for _, edit := range w.show(w.first).Edits {
		edits = append(edits, strings.TrimSpace(edit.Kind+" "+edit.Path))
	}
	wantEqual(t, strings.Join(edits, "; "), "reordered; removed c; to be withdrawn c")
}

func TestATasksRevisionOpensThePageWithThePartsThatItShowed(t *testing.T) {
	w := newNewsroom(t)
	file := w.addPart("shown")
	w.Start(w.Admin, w.Sync("{id: solo, steps: [{participant: second}, {process: activate}]}"), w.addPart("held"))
	w.request(` [{participant: first}, {process: activate}]`)
	revision := w.show(w.first).Revision
	w.remove(file)
	shown := servicetest.Call(w.Workspace, w.first, api.GetNode, api.NodeRequest{Path: page, Revision: revision})
	wantEqual(t, fmt.Sprint(shown.Children), "[jcr:content shown]")
}

func TestARequesterHearsThatTheirApprovedPageIsLive(t *testing.T) {
	w, box := newsroomWithMail(t)
	w.request(reviewThenPublish)
	box.Take()
	w.Complete(w.first, "Approve")
	w.Advance(time.Hour) // for its digest
	wantText(t, fmt.Sprint(box.Take()), page, "is live")
}

func TestAFolderThatLosesItsIndexKeepsAFileThatWasPublishedOnItsOwn(t *testing.T) {
	const folder = "/content/blog/trip"
	w := newNewsroom(t)
	files := map[string]string{"a.md": "A", "b.md": "B", "trip/index.md": "Trip"}
	w.Must(w.importSite(files, false))
	w.runToEnd("publish_example", folder)
	delete(files, "trip/index.md")
	files["trip/map.txt"] = "Map"
	w.Must(w.importSite(files, true))
	w.runToEnd("publish_example", folder+"/map.txt")
	w.runToEnd("unpublish_example", folder)
	wantEqual(t, w.publicFiles(), "blog/trip/map.txt")
}
