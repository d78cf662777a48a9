// Package pgtest runs a PostgreSQL server of the tests' own, on loopback.
package pgtest

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/wftui/wftui/fixtures/need"
)

// Server is a database that lasts until its test has ended.
type Server struct {
	// Password is in every URL, and must be in no output.
	Password string

	t             testing.TB
	dir, programs string
	port          int
}

// Start skips the test if PostgreSQL's server is not installed, except in CI.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, Password: rand.Text(), programs: findPrograms(t)}
	var err error
	s.dir, err = os.MkdirTemp("", "wftui-postgres") // the test's own is closed to the user postgres
	s.must(err)
	t.Cleanup(func() { os.RemoveAll(s.dir) })
	s.port = s.freePort()
	s.must(os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.Password), 0o600))
	if os.Geteuid() == 0 {
		s.must(exec.Command("chown", "-R", "nobody", s.dir).Run())
	}
	// With md5 a login is cheap, and scripts make thousands.
	s.must(s.run("initdb", "-D", "data", "-U", "wftui", "-A", "md5", "--pwfile", "password", "--locale", "C", "--no-sync"))
	s.Resume()
	t.Cleanup(func() { _ = s.stop() }) // the test may have left it stopped
	return s
}

// Available reports whether Start would not skip, for a test that can do without PostgreSQL.
func Available() bool { return len(findInitdb()) > 0 || os.Getenv("CI") != "" }

func findInitdb() []string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps it off PATH
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	return found
}

func findPrograms(t testing.TB) (dir string) {
	t.Helper()
	found := findInitdb()
	need.That(t, len(found) > 0, "PostgreSQL's server, whose initdb is not installed")
	initdb, err := filepath.EvalSymlinks(found[len(found)-1]) // the other programs lie beside the real one
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(initdb)
}

// NewURL names an empty schema.
func (s *Server) NewURL() string {
	return fmt.Sprintf("postgres://wftui:%s@127.0.0.1:%d/postgres?sslmode=disable&schema=s_%s", s.Password, s.port, strings.ToLower(rand.Text()))
}

// Crash ends the server without a checkpoint.
func (s *Server) Crash() { s.must(s.stop()) }

// Resume starts it again.
func (s *Server) Resume() {
	s.must(s.run("pg_ctl", "start", "--wait", "-D", "data", "--log", "log", "-o", "-h 127.0.0.1 -k '' -N 200 -p "+strconv.Itoa(s.port)))
}

func (s *Server) stop() error {
	return s.run("pg_ctl", "stop", "--wait", "-D", "data", "--mode", "immediate")
}

// run runs one of PostgreSQL's programs, which refuse to be root.
func (s *Server) run(program string, args ...string) error {
	words := append([]string{filepath.Join(s.programs, program)}, args...)
	if os.Geteuid() == 0 {
		words = append([]string{"runuser", "-u", "nobody", "--"}, words...)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir = s.dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
