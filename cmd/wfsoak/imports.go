package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

const importedNodes = 16

type importedNode struct {
	Type    string `json:"jcr:primaryType"`
	Round   int    `json:"round"`
	Padding string `json:"padding,omitempty"`
}

// importPages replaces several documents at once; now and then, in many chunks.
func (s *site) importPages(ctx context.Context, number int, random *rand.Rand) error {
	if err := pauseUpTo(ctx, longestLife/4, random); err != nil {
		return err
	}
	node, tree := importedNode{Type: "nt:unstructured", Round: number}, map[string]importedNode{}
	if random.IntN(100) == 0 {
		node.Padding = strings.Repeat(" ", 400<<10)
	}
	for i := range importedNodes {
		tree[fmt.Sprint("node-", i)] = node
	}
	file, err := json.Marshal(tree)
	if err == nil {
		_, err = api.Import.Upload(ctx, &s.door, api.ImportRequest{Name: "nodes.json", To: importRoot}, bytes.NewReader(file))
	}
	return err
}

func (s *site) verifyImport(ctx context.Context, rounds int) error {
	round, err := importedRound(ctx, &s.door, importRoot, importedNodes)
	if err == nil && round != rounds {
		err = fmt.Errorf("the imported nodes are those of round %d", round)
	}
	return err
}

// importedRound fails if the nodes are not all of one import.
func importedRound(ctx context.Context, client api.Client, root string, nodes int) (round int, err error) {
	var file bytes.Buffer
	if err := api.ExportContent.Download(ctx, client, api.ExportRequest{Path: root}, &file); fault.CodeOf(err) == fault.NotFound {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(file.Bytes(), &members); err != nil {
		return 0, err
	}
	for i := range nodes {
		var node importedNode
		if json.Unmarshal(members[fmt.Sprint("node-", i)], &node) != nil || i > 0 && node.Round != round {
			return 0, fmt.Errorf("an import is half applied: node %d is of round %d, and those before it of round %d", i, node.Round, round)
		}
		round = node.Round
	}
	return round, nil
}

const uploadedFile = "/content/uploaded.txt"

func uploadOf(round int) []byte { return fmt.Appendf(nil, "The bytes of round %d.\n", round) }

// upload would be refused if either of its requests took effect twice.
func (s *site) upload(ctx context.Context, number int, random *rand.Rand) error {
	if err := pauseUpTo(ctx, longestLife/4, random); err != nil {
		return err
	}
	if number > 1 {
		if _, err := api.RemoveNode.Call(ctx, &s.door, api.RemoveRequest{Path: uploadedFile}); err != nil {
			return err
		}
	}
	_, err := api.AddNode.Upload(ctx, &s.door, api.AddRequest{Path: uploadedFile, File: true}, bytes.NewReader(uploadOf(number)))
	return err
}

func (s *site) verifyUpload(ctx context.Context, rounds int) error {
	var file bytes.Buffer
	err := api.ReadFile.Download(ctx, &s.door, api.NodeRequest{Path: uploadedFile}, &file)
	if err == nil && !bytes.Equal(file.Bytes(), uploadOf(rounds)) {
		err = fmt.Errorf("the file holds %q", &file)
	}
	return err
}
