package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// How long a host may take. docs/git.md states them.
const (
	connectTimeout  = 30 * time.Second
	transferTimeout = 30 * time.Minute
)

// remote is a repository that is reached over HTTP or SSH.
type remote struct {
	dir   string // of its mirror
	login Login
	token string // once it has been read
}

func (r *remote) open(ctx context.Context, b *Branch) error {
	if err := r.openMirror(b); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	session, offer, err := connect(ctx, r, b.address, transport.Transport.NewUploadPackSession)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return nil
	} else if err != nil {
		return r.advise(err)
	}
	defer session.Close()
	references, err := offer.AllReferences()
	if err != nil {
		return err
	}
	b.choose(references)
	if b.Head.IsZero() || b.Head == mirrored(b) {
		return nil
	}
	return r.advise(fetch(ctx, session, offer, b))
}

func fetch(ctx context.Context, session transport.UploadPackSession, offer *packp.AdvRefs, b *Branch) error {
	request := packp.NewUploadPackRequestFromCapabilities(offer.Capabilities)
	request.Wants = []ID{b.Head}
	if had := mirrored(b); !had.IsZero() {
		request.Haves = []ID{had}
	}
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	defer response.Close()
	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, response)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, response)
	}
	if err := storePack(b, pack); err != nil {
		return err
	}
	return noteMirrored(b, b.Head)
}

func (r *remote) push(ctx context.Context, b *Branch, commit ID, objects []ID) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	session, offer, err := connect(ctx, r, b.address, transport.Transport.NewReceivePackSession)
	if err != nil {
		return r.advise(err)
	}
	defer session.Close()
	if offer.References[b.reference().String()] != b.Head {
		return errMoved
	}
	request := packp.NewReferenceUpdateRequestFromCapabilities(offer.Capabilities)
	request.Commands = []*packp.Command{{Name: b.reference(), Old: b.Head, New: commit}} // the host compares Old once more
	var remarks bytes.Buffer
	if offer.Capabilities.Supports(capability.Sideband64k) && request.Capabilities.Set(capability.Sideband64k) == nil {
		request.Progress = &remarks
	}
	pack, packing := io.Pipe()
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		_, err := packfile.NewEncoder(packing, b.store, true).Encode(objects, 0)
		packing.CloseWithError(err)
	}()
	request.Packfile = pack
	report, err := session.ReceivePack(ctx, request)
	pack.Close()
	<-packed
	switch {
	case err != nil:
		return r.advise(fmt.Errorf("%w: %s", err, strings.TrimSpace(remarks.String())))
	case report == nil:
		return errors.New("the host did not say whether it took the push")
	}
	return noteMirrored(b, commit)
}

// connect starts a session, and returns the references and capabilities that the host offers.
func connect[S transport.Session](ctx context.Context, r *remote, address Address, start func(transport.Transport, *transport.Endpoint, transport.AuthMethod) (S, error)) (none S, _ *packp.AdvRefs, _ error) {
	endpoint := address.endpoint
	client, auth, err := r.transport(address, &endpoint)
	if err != nil {
		return none, nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectTimeout, fmt.Errorf("the host did not answer within %s", connectTimeout))
	defer cancel()
	type connection struct {
		session S
		offer   *packp.AdvRefs
		err     error
	}
	connected := make(chan connection)
	go func() { // go-git's SSH handshake takes no context
		var c connection
		if c.session, c.err = start(client, &endpoint, auth); c.err == nil {
			if c.offer, c.err = c.session.AdvertisedReferencesContext(ctx); c.err != nil {
				c.session.Close()
			}
		}
		select {
		case connected <- c:
		case <-ctx.Done():
			if c.err == nil {
				c.session.Close()
			}
		}
	}()
	select {
	case c := <-connected:
		return c.session, c.offer, c.err
	case <-ctx.Done():
		return none, nil, context.Cause(ctx)
	}
}

func (r *remote) transport(address Address, endpoint *transport.Endpoint) (_ transport.Transport, _ transport.AuthMethod, err error) {
	if endpoint.Protocol == "ssh" {
		login, err := r.login.overSSH(address)
		return gitssh.DefaultClient, login, err
	}
	if r.login.CA != "" {
		if endpoint.CaBundle, err = os.ReadFile(r.login.CA); err != nil {
			return nil, nil, err
		}
	}
	basic, err := r.login.overHTTP(address)
	if basic == nil {
		return githttp.DefaultClient, nil, err
	}
	r.token = basic.Password
	return githttp.DefaultClient, basic, err
}

// advise adds what to do about a failure. It keeps out the token, which a host may quote.
func (r *remote) advise(err error) error {
	if err == nil {
		return nil
	}
	keyMismatch, isHostKey := errors.AsType[*knownhosts.KeyError](err)
	knownHosts := cmp.Or(r.login.KnownHosts, "~/.ssh/known_hosts")
	switch {
	case isHostKey && len(keyMismatch.Want) > 0:
		return fmt.Errorf("the host's key differs from the one in %s, so it may be another machine", knownHosts)
	case isHostKey, strings.Contains(err.Error(), "known_hosts file"):
		return fmt.Errorf("the host's key is not known; check it, and add it to %s", knownHosts)
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return errors.New("the host refuses access; check its `token` under `git` in wftui.yaml")
	case r.token != "":
		return errors.New(strings.ReplaceAll(err.Error(), r.token, "[secret]"))
	}
	return err
}

// mirrored returns the commit up to which the mirror is complete.
func mirrored(b *Branch) ID {
	reference, err := b.store.Reference(plumbing.HEAD)
	if err != nil {
		return ID{}
	}
	return reference.Hash()
}

func noteMirrored(b *Branch, commit ID) error {
	return b.store.SetReference(plumbing.NewHashReference(plumbing.HEAD, commit))
}
