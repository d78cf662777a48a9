package repository

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/storage"
)

// MaxReferences bounds the assets that go along with one payload.
const MaxReferences = 1000

// Bind adds the assets that the payload refers to, and those that they refer to in turn. Its revision
// then covers theirs. mayRead is told who wrote each reference, or "" if that was nobody whose grants
// limit what they read.
func (p *Payload) Bind(r storage.Reader, mayRead func(author, asset string) bool) error {
	bound := map[string]bool{p.Path: true}
	for queue := []*Payload{p}; len(queue) > 0; queue = queue[1:] {
		for _, path := range prose.References(queue[0].Root) {
			if bound[path] {
				continue
			}
			node := Node(r, path)
			if node == nil || node.Type != content.AssetType || !mayRead(queue[0].documents[0].Referrers[path], path) {
				p.Withheld = append(p.Withheld, path)
				continue
			}
			if len(p.Assets) == MaxReferences {
				return fault.Invalid.New("%s refers to more than %d assets, too many to take along", p.Path, MaxReferences)
			}
			asset, err := LoadPayload(r, path)
			if err != nil {
				return err
			}
			bound[path], p.Assets, queue = true, append(p.Assets, asset), append(queue, asset)
		}
	}
	slices.Sort(p.Withheld)
	p.Withheld = slices.DeleteFunc(slices.Compact(p.Withheld), func(path string) bool { return bound[path] })
	var names []byte
	for _, asset := range p.Assets {
		names = msgp.AppendString(msgp.AppendString(names, asset.Path), asset.Revision)
		p.documents = append(p.documents, asset.documents...)
	}
	if len(p.Assets) > 0 {
		sum := sha256.Sum256(names)
		p.Revision += "-" + hex.EncodeToString(sum[:16])
	}
	return nil
}

// Asset returns the bound asset at path, or nil.
func (p *Payload) Asset(path string) *Payload {
	if i := slices.IndexFunc(p.Assets, func(asset *Payload) bool { return asset.Path == path }); i >= 0 {
		return p.Assets[i]
	}
	return nil
}

// OwnRevision returns a revision without the part that stands for bound assets.
func OwnRevision(revision string) string {
	own, _, _ := strings.Cut(revision, "-")
	return own
}

// referrers notes who wrote each of a document's references, for Bind.
func (w Writer) referrers(earlier *Info, root *content.Node) map[string]string {
	var authors map[string]string
	if earlier != nil {
		authors = earlier.Referrers
	}
	if !w.Limited && len(authors) == 0 {
		return nil
	}
	before, referrers := prose.References(earlier.Read(w.Tx)), map[string]string{}
	for _, path := range prose.References(root) {
		if _, old := slices.BinarySearch(before, path); w.Limited && !old {
			referrers[path] = w.By
		} else if author := authors[path]; author != "" {
			referrers[path] = author
		}
	}
	return referrers
}
