// Package api declares every operation of wftui once: its name, who may call it, its request and
// its response. Front ends call operations through a Client and know nothing else of the product.
package api

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
)

// Access is the least that a caller must be. Within it, the service shows and changes only what
// the caller's grants and tasks allow.
type Access string

// The access levels.
const (
	Anyone      Access = "anyone"       // the request carries its own secret
	Users       Access = "users"        // any enabled user
	Overseers   Access = "overseers"    // Leads, and those with an audit grant
	Leads       Access = "leads"        // Admins, and those with a manage grant
	Admins      Access = "admins"       // members of the group administrators
	LocalAdmins Access = "local-admins" // administrators on the server's own machine
	Installers  Access = "installers"   // LocalAdmins, and other administrators where the settings let them install plugins
)

// Trait is a set of facts about an operation that transports and the service act on.
type Trait uint8

// The traits.
const (
	Reads     Trait = 0
	Writes    Trait = 1 << iota // changes the store; its request id makes repeating it harmless
	Uploads                     // takes a stream of bytes besides its request
	Downloads                   // gives a stream of bytes instead of a response
	Waits                       // may block for long; a stopping server fails it with fault.Unavailable
)

// Spec describes an operation apart from its types.
type Spec struct {
	Name   string
	Access Access
	Traits Trait
	// New returns pointers to an empty request and an empty response, for a transport to fill.
	New func() (params, result any)
}

// Has reports whether the operation has a trait.
func (s *Spec) Has(trait Trait) bool { return s.Traits&trait != 0 }

// Op is an operation that takes a Params and gives a Result.
type Op[Params, Result any] struct{ *Spec }

// None is the request or response of an operation that needs none.
type None struct{}

var specs = map[string]*Spec{}

func declare[Params, Result any](name string, access Access, traits Trait) Op[Params, Result] {
	specs[name] = &Spec{Name: name, Access: access, Traits: traits, New: func() (any, any) { return new(Params), new(Result) }}
	return Op[Params, Result]{specs[name]}
}

// Lookup finds an operation by name.
func Lookup(name string) (*Spec, bool) {
	spec, ok := specs[name]
	return spec, ok
}

// All returns every operation, ordered by name.
func All() []*Spec {
	return slices.SortedFunc(maps.Values(specs), func(a, b *Spec) int { return strings.Compare(a.Name, b.Name) })
}

// Call carries the operation out.
func (o Op[Params, Result]) Call(ctx context.Context, client Client, params Params) (Result, error) {
	return o.Upload(ctx, client, params, nil)
}

// Upload is Call for an operation that Uploads.
func (o Op[Params, Result]) Upload(ctx context.Context, client Client, params Params, bytes io.Reader) (Result, error) {
	var result Result
	err := client.Do(ctx, Request{Op: o.Spec, Params: &params, Result: &result, Upload: bytes})
	return result, err
}

// Download is Call for an operation that Downloads.
func (o Op[Params, Result]) Download(ctx context.Context, client Client, params Params, into io.Writer) error {
	return client.Do(ctx, Request{Op: o.Spec, Params: &params, Result: new(Result), Download: into})
}
