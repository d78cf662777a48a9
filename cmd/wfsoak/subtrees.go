package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/wftui/wftui/core/api"
)

// A subtree of this size is imported in several chunks, and moved and removed as a big change.
const (
	subtreeNodes = 400
	newSubtree   = "/content/subtrees/new"
	keptSubtree  = "/content/subtrees/kept"
)

// replaceSubtree would be refused if any of its requests were lost, or took effect twice.
func (s *site) replaceSubtree(ctx context.Context, number int, random *rand.Rand) error {
	if err := pauseUpTo(ctx, longestLife, random); err != nil {
		return err
	}
	tree := map[string]importedNode{}
	for i := range subtreeNodes {
		tree[fmt.Sprint("node-", i)] = importedNode{Type: "nt:unstructured", Round: number}
	}
	file, err := json.Marshal(tree)
	if err == nil {
		_, err = api.Import.Upload(ctx, &s.door, api.ImportRequest{Name: "nodes.json", To: newSubtree}, bytes.NewReader(file))
	}
	if err == nil && number > 1 {
		_, err = api.RemoveNode.Call(ctx, &s.door, api.RemoveRequest{Path: keptSubtree})
	}
	if err == nil {
		_, err = api.MoveNode.Call(ctx, &s.door, api.MoveRequest{Path: newSubtree, To: keptSubtree})
	}
	return err
}

func (s *site) verifySubtree(ctx context.Context, rounds int) error {
	round, err := importedRound(ctx, &s.door, keptSubtree, subtreeNodes)
	if err == nil && round != rounds {
		err = fmt.Errorf("the subtree is that of round %d", round)
	}
	return err
}
