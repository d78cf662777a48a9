package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Postgres starts a server, and returns its URL. It leaves durability at its defaults. Only initdb skips syncing.
func (s *Sandbox) Postgres(ctx context.Context) (url string, err error) {
	port, err := FreePort()
	if err != nil {
		return "", err
	}
	password := rand.Text()
	cluster, err := newCluster(ctx, filepath.Join(s.Dir, "postgres-"+port), password)
	if err != nil {
		return "", err
	}
	unstoppable := context.WithoutCancel(ctx) // or an interruption could leave the server behind
	err = cluster.run(unstoppable, "pg_ctl", "start", "--wait", "-D", "data", "--log", "log", "-o", "-h 127.0.0.1 -k '' -p "+port)
	if err != nil {
		return "", err
	}
	s.Defer(func() error {
		return cluster.run(unstoppable, "pg_ctl", "stop", "--wait", "-D", "data", "--mode", "immediate")
	})
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", password, port), nil
}

// cluster is a server's directory, and where its programs are.
type cluster struct{ dir, programs string }

func newCluster(ctx context.Context, dir, password string) (c cluster, err error) {
	c.dir = dir
	if c.programs, err = postgresPrograms(); err != nil {
		return c, err
	}
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600)); err != nil {
		return c, err
	}
	if os.Geteuid() == 0 {
		if _, err := Run(ctx, dir, "chown", "-R", "postgres", "."); err != nil {
			return c, err
		}
	}
	defer syscall.Sync()
	return c, c.run(ctx, "initdb", "-D", "data", "-U", "postgres", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8", "--locale", "C", "--no-sync")
}

// run runs one of PostgreSQL's programs, which refuse to be root.
func (c cluster) run(ctx context.Context, program string, args ...string) error {
	command := append([]string{filepath.Join(c.programs, program)}, args...)
	if os.Geteuid() == 0 {
		command = append([]string{"runuser", "-u", "postgres", "--"}, command...)
	}
	_, err := Run(ctx, c.dir, command[0], command[1:]...)
	return err
}

func postgresPrograms() (dir string, err error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1]), nil
	}
	return "", errors.New("initdb is not on PATH; install PostgreSQL's server, or choose peers and workloads that do without")
}
