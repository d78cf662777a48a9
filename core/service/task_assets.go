package service

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

// reviewsAsset reports whether one of the caller's tasks binds the asset that a node is, or is inside.
func (in *view) reviewsAsset(path string) bool {
	if !content.Within(path, content.AssetRoot) {
		return false
	}
	if in.known.assets == nil {
		in.known.assets = map[string]bool{}
		for _, task := range engine.Tasks(in.r, in.principals(), false, "") {
			if !in.engine.TakesAssets(in.r, task.Instance) {
				continue
			}
			if payload, err := in.payloadOf(task); payload != nil && err == nil {
				for _, asset := range payload.Assets {
					in.known.assets[asset.Path] = true
				}
			}
		}
	}
	document, _ := content.Split(path)
	return in.known.assets[document]
}

// blocksOf returns a payload in reading order, with each bound content fragment's text after the first link to it.
func blocksOf(payload *repository.Payload) (blocks []readable.Block) {
	told := map[string]bool{}
	for _, block := range readable.Blocks(payload.Root) {
		blocks = append(blocks, block)
		if asset := payload.Asset(block.Asset()); asset != nil && !told[asset.Path] {
			told[asset.Path] = true
			blocks = append(blocks, readable.Fragment(asset.Root)...)
		}
	}
	return blocks
}

func (in *view) presentAssets(payload *repository.Payload) (assets []api.BoundAsset) {
	for _, asset := range payload.Assets {
		state := api.AssetNew
		if public := live.Publications.Get(in.r, asset.Path); public != nil && public.Revision == asset.Revision {
			state = api.AssetPublished
		} else if public != nil {
			state = api.AssetChanged
		}
		assets = append(assets, api.BoundAsset{Path: asset.Path, Revision: asset.Revision, State: state})
	}
	for _, path := range payload.Withheld {
		assets = append(assets, api.BoundAsset{Path: path, State: api.AssetWithheld})
	}
	return assets
}

// assetEditsSince compares a payload's bound assets with those of a kept revision.
func (in *view) assetEditsSince(payload *repository.Payload, revision string) (edits []api.Difference) {
	gone := maps.Clone(repository.KeptAssets(in.r, payload, revision))
	for _, asset := range payload.Assets {
		earlier := repository.Kept(in.r, asset, gone[asset.Path])
		if delete(gone, asset.Path); earlier == nil {
			edits = append(edits, api.Difference{Path: asset.Path, Kind: string(content.Added)})
			continue
		}
		for _, edit := range differences(earlier, asset.Root) {
			edit.Path = content.Join(asset.Path, edit.Path)
			edits = append(edits, edit)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(gone)) {
		edits = append(edits, api.Difference{Path: path, Kind: string(content.Removed)})
	}
	return edits
}
