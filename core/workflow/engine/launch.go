package engine

import (
	"cmp"
	"iter"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple removedPayload
//msgp:ignore Launch

// Launch is a launcher's wish to start a model on an edited document.
type Launch struct {
	Launcher, Model string
	Document        EditedDocument
	Comment         string // for the history; by default it names the launcher
	Obstacle        error  // why it cannot start, if the launcher knows already
}

// Launch starts an instance that descends from an edit. One that cannot start is stored STALE, with
// the reason, so that the edit stands and the instance can be restarted. Only a chain that has grown
// too long is an error, which fails the step that would extend it.
func (c *Change) Launch(edited *Edited, launch Launch) (*flow.Instance, error) {
	if edited.Depth > MaxDepth {
		return nil, fault.Invalid.New("the launcher %s would start %s on %s, at a depth of more than %d workflows that start each other",
			launch.Launcher, launch.Model, launch.Document.Path, MaxDepth)
	}
	origin := flow.Instance{
		ID: instanceIDs.Next(c.Tx), Payload: launch.Document.Path, Initiator: edited.By, Background: true,
		Launcher: launch.Launcher, Origin: edited.Origin, Depth: edited.Depth,
	}
	edited.Origin = cmp.Or(edited.Origin, origin.ID)
	c.Launched = append(c.Launched, origin.ID)
	if launch.Document.After == nil {
		origin.Remains = origin.ID
		// A page that was moved earlier may still be live where it was then.
		if address := live.AddressOf(c.Tx, launch.Document.Number); address != origin.Payload {
			origin.Address = address
		}
		removedPayloads.Insert(c.Tx, &removedPayload{Instance: origin.ID, Root: launch.Document.Before})
	}
	comment := cmp.Or(launch.Comment, "by the launcher "+launch.Launcher)
	version, err := c.engine.Launchable(c.Tx, launch.Model)
	if err == nil && launch.Document.After != nil {
		err = c.engine.SecondReview(c.Tx, version, &origin)
	}
	if err = cmp.Or(launch.Obstacle, err); err != nil {
		reason := "the launcher " + launch.Launcher + " could not start it: " + err.Error()
		return c.run(nil, nil, &origin, flow.Misfire{Model: launch.Model, Comment: comment, Reason: reason})
	}
	origin.Version = version.Source.Number
	c.aim(version, &origin)
	return c.run(version, nil, &origin, flow.Start{Comment: comment})
}

// Launchable returns the version of a model that a launch starts, or why it would misfire.
func (e *Engine) Launchable(r storage.Reader, model string) (*catalog.Version, error) {
	version, err := e.Models.Version(r, model, 0)
	if err != nil {
		return nil, err
	}
	if _, err := version.ParseInputs(nil); err != nil {
		return nil, fault.Invalid.New("the model %s needs inputs, which a launcher cannot give (%s)", model, text.Clauses(err.Error()))
	}
	return version, nil
}

// removedPayload is a removed payload's last state, kept until the instance that its removal launched has ended.
type removedPayload struct {
	Instance uint64
	Root     *content.Node
}

var removedPayloads = storage.NewTable("removed payload", func(r *removedPayload) string { return Key(r.Instance) })

// RemovedPayloads visits the last states that are kept of removed payloads, each with its instance.
func RemovedPayloads(r storage.Reader) iter.Seq2[uint64, *content.Node] {
	return func(yield func(uint64, *content.Node) bool) {
		for _, kept := range removedPayloads.Scan(r, storage.Range{}) {
			if !yield(kept.Instance, kept.Root) {
				return
			}
		}
	}
}

// lastState returns a node of an instance's removed payload, or nil.
func lastState(r storage.Reader, instance *flow.Instance, path string) *content.Node {
	if instance == nil || instance.Remains == 0 {
		return nil
	}
	if document, inner := content.Split(path); document == instance.Payload {
		if kept := removedPayloads.Get(r, Key(instance.Remains)); kept != nil {
			return kept.Root.Find(inner)
		}
	}
	return nil
}
