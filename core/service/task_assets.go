package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
)

// blocksOf returns a payload in reading order, with the text of each content fragment that goes along
// after the first link to it.
func (in *view) blocksOf(root *content.Node, assets []api.BoundAsset) (blocks []readable.Block) {
	untold := map[string]bool{}
	for _, asset := range assets {
		untold[asset.Path] = asset.State != api.AssetWithheld
	}
	for _, block := range readable.Blocks(root) {
		blocks = append(blocks, block)
		if path := block.Asset(); untold[path] {
			untold[path] = false
			blocks = append(blocks, readable.Fragment(repository.Node(in.r, path))...)
		}
	}
	return blocks
}

// assetsOf returns the references of a manifest, which may be nil.
func assetsOf(m *manifest.Manifest) (assets []api.BoundAsset) {
	if m == nil {
		return nil
	}
	for _, entry := range m.Entries {
		if entry.Reason != manifest.Referenced {
			continue
		}
		state := api.AssetChanged
		if entry.Unchanged {
			state = api.AssetPublished
		} else if entry.Live == "" {
			state = api.AssetNew
		}
		assets = append(assets, api.BoundAsset{Path: entry.Path, Revision: entry.Revision, State: state})
	}
	for _, omission := range m.LeftOut {
		if omission.Why == manifest.Withheld {
			assets = append(assets, api.BoundAsset{Path: omission.Path, State: api.AssetWithheld})
		}
	}
	return assets
}
