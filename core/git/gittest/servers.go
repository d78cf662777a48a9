package gittest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// Handler serves the repository over HTTP, as /site.git.
func (r *Repository) Handler() http.Handler {
	return &cgi.Handler{
		Path: filepath.Join(r.Git("--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: append(environment(), "GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT="+filepath.Dir(r.Bare)),
	}
}

// SSHServer serves a repository on the loopback interface.
type SSHServer struct {
	URL       string
	Key       string // the one private key that it lets in
	KnownHost string // its line in known_hosts
}

func (r *Repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *Repository) newKey() (ssh.Signer, string) {
	_, private, err := ed25519.GenerateKey(nil)
	r.must(err)
	signer, err := ssh.NewSignerFromKey(private)
	r.must(err)
	block, err := ssh.MarshalPrivateKey(private, "")
	r.must(err)
	return signer, string(pem.EncodeToMemory(block))
}

// ServeSSH lasts until the test ends.
func (r *Repository) ServeSSH() SSHServer {
	host, _ := r.newKey()
	user, key := r.newKey()
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(offered.Marshal(), user.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serveConnection(connection, config)
		}
	}()
	address := listener.Addr().String()
	return SSHServer{URL: "ssh://git@" + address + "/site.git", Key: key, KnownHost: knownhosts.Line([]string{address}, host.PublicKey())}
}

func (r *Repository) serveConnection(connection net.Conn, config *ssh.ServerConfig) {
	defer connection.Close()
	_, channels, requests, err := ssh.NewServerConn(connection, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offered := range channels {
		if channel, requests, err := offered.Accept(); err == nil {
			go r.serveSession(channel, requests)
		}
	}
}

// serveSession lets the client choose only between fetching and pushing.
func (r *Repository) serveSession(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	request := <-requests
	if request == nil || request.Reply(true, nil) != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	service := "upload-pack"
	if strings.Contains(string(request.Payload), "git-receive-pack") {
		service = "receive-pack"
	}
	command := exec.Command("git", service, r.Bare)
	command.Env, command.Stdout, command.Stderr = environment(), channel, channel.Stderr()
	input, err := command.StdinPipe()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(input, channel) // Git reports what is cut short
		input.Close()
	}()
	_ = command.Run() // the client reads the outcome from the protocol
	_, _ = channel.SendRequest("exit-status", false, make([]byte, 4))
}
