package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
)

// The big site takes several commits to edit, to publish, to undo and to restore.
const (
	bigSite  = "/content/big"
	bigPages = 200
)

func bigPage(i int) string { return fmt.Sprint(bigSite, "/page-", i) }

// importBigSite gives so many pages some n.
func (s *site) importBigSite(ctx context.Context, pages, n int) error {
	members := make([]string, pages)
	for i := range members {
		members[i] = fmt.Sprintf(`"page-%d": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "n": %d}}`, i, n)
	}
	file := bytes.NewReader([]byte("{" + strings.Join(members, ",") + "}"))
	_, err := api.Import.Upload(ctx, &s.door, api.ImportRequest{Name: "site.json", To: bigSite, Overwrite: true}, file)
	return err
}

// publishAndErr counts and publishes every page once, and then makes two mistakes and takes them back.
func (s *site) publishAndErr(ctx context.Context, number int, random *rand.Rand) error {
	if _, err := s.publishBigSite(ctx, random); err != nil {
		return err
	}
	if err := s.verifyBigSite(ctx, number); err != nil {
		return err
	}
	if err := s.spoilAndRestore(ctx, number); err != nil {
		return err
	}
	return s.runAndUndo(ctx, random)
}

func (s *site) publishBigSite(ctx context.Context, random *rand.Rand) (run string, err error) {
	request := api.StartRunRequest{RunPlan: api.RunPlan{Model: "count-and-publish", Runner: api.Runners[random.IntN(len(api.Runners))]}, NoWait: coin(random)}
	for i := range bigPages {
		request.Paths = append(request.Paths, bigPage(i))
	}
	return s.run(ctx, request)
}

func (s *site) runAndUndo(ctx context.Context, random *rand.Rand) error {
	id, err := s.publishBigSite(ctx, random)
	if err != nil {
		return err
	}
	var undo api.Run
	begun := func() (bool, error) {
		run, err := api.ShowRun.Call(ctx, &s.door, api.RunRequest{ID: id})
		undo.ID = run.UndoneBy
		return undo.ID != "", err
	}
	finished := func() (_ bool, err error) {
		undo, err = api.ShowRun.Call(ctx, &s.door, api.RunRequest{ID: undo.ID})
		return undo.State == api.RunCompleted, err
	}
	done, err := api.UndoRun.Call(ctx, s.door.unaided(begun, finished), api.UndoRequest{ID: id, NoWait: coin(random)})
	if err == nil && (done.Undone != bigPages || done.Conflicts > 0 || undo.ID != "" && done.ID != undo.ID) {
		err = fmt.Errorf("the undo, first seen as run %q, ended as %+v", undo.ID, done)
	}
	return err
}

// spoilAndRestore overwrites every page, adds some, and moves, reorders and removes others.
func (s *site) spoilAndRestore(ctx context.Context, number int) error {
	const added, spoilt = 20, -1
	then := time.Now()
	if err := pause(ctx, 2*time.Millisecond); err != nil { // revisions have their times in milliseconds
		return err
	}
	if err := s.importBigSite(ctx, bigPages+added, spoilt-number); err != nil {
		return err
	}
	for _, move := range []api.MoveRequest{{Path: bigPage(1), To: bigPage(2) + "/moved"}, {Path: bigPage(9), To: bigPage(9), Before: "page-0"}} {
		if _, err := api.MoveNode.Call(ctx, &s.door, move); err != nil {
			return err
		}
	}
	if _, err := api.RemoveNode.Call(ctx, &s.door, api.RemoveRequest{Path: bigPage(3)}); err != nil {
		return err
	}
	begun := func() (bool, error) {
		_, counts, err := s.readBigSite(ctx)
		return slices.Contains(counts, number), err
	}
	finished := func() (bool, error) {
		names, counts, err := s.readBigSite(ctx)
		return flawOfBigSite(names, counts, number) == nil, err
	}
	request := api.RestoreContentRequest{Path: bigSite, Tree: true, At: then.Format(time.RFC3339Nano)}
	done, err := api.RestoreContent.Call(ctx, s.door.unaided(begun, finished), request)
	if err != nil {
		return err
	}
	if done.Conflicts > 0 {
		return fmt.Errorf("the restore has left %+v", done.Left)
	}
	return s.verifyBigSite(ctx, number)
}

// verifyBigSite wants every page in its place, and counted once for each round, in public too.
func (s *site) verifyBigSite(ctx context.Context, rounds int) error {
	names, counts, err := s.readBigSite(ctx)
	if err == nil {
		err = flawOfBigSite(names, counts, rounds)
	}
	for i := 0; i < bigPages && err == nil; i++ {
		err = s.awaitFile(ctx, bigPage(i), rounds)
	}
	return err
}

func flawOfBigSite(names []string, counts []int, rounds int) error {
	if len(names) != bigPages {
		return fmt.Errorf("%s has %d pages", bigSite, len(names))
	}
	for i, name := range names {
		if bigSite+"/"+name != bigPage(i) || counts[i] != rounds {
			return fmt.Errorf("in the place of %s is %s, which counts %d and should count %d", bigPage(i), name, counts[i], rounds)
		}
	}
	return nil
}

// readBigSite returns the names of its pages in order, and their counts, as they are at one moment.
func (s *site) readBigSite(ctx context.Context) (names []string, counts []int, err error) {
	var file bytes.Buffer
	if err := api.ExportContent.Download(ctx, &s.door, api.ExportRequest{Path: bigSite}, &file); err != nil {
		return nil, nil, err
	}
	members := json.NewDecoder(&file)
	_, err = members.Token() // the opening brace
	for err == nil && members.More() {
		var value json.RawMessage
		var page struct {
			Content *struct{ N int } `json:"jcr:content"`
		}
		name, _ := members.Token() // after a failure, Decode fails too
		err = members.Decode(&value)
		if json.Unmarshal(value, &page) == nil && page.Content != nil {
			names, counts = append(names, fmt.Sprint(name)), append(counts, page.Content.N)
		}
	}
	return names, counts, err
}
