package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/wftui/wftui/fixtures/need"
)

// BehindPgBouncer starts PgBouncer in session mode, and returns the server as it is reached through that.
func (s *Server) BehindPgBouncer() *Server {
	need.Program(s.t, "pgbouncer")
	pooled := *s
	pooled.port = s.freePort()
	settings := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%d\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\n"+
		"unix_socket_dir =\nauth_type = md5\nauth_file = users\npool_mode = session\ndefault_pool_size = 150\nmax_client_conn = 200\n", s.port, pooled.port)
	s.must(os.WriteFile(filepath.Join(s.dir, "pgbouncer.ini"), []byte(settings), 0o644))
	s.must(os.WriteFile(filepath.Join(s.dir, "users"), fmt.Appendf(nil, "%q %q\n", "wftui", s.Password), 0o644))
	command := exec.Command("pgbouncer", "pgbouncer.ini")
	if command.Dir = s.dir; os.Geteuid() == 0 {
		command.Args = append(command.Args, "--user", "nobody")
	}
	log, err := command.StderrPipe()
	s.must(err)
	s.must(command.Start())
	s.t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "process up") {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
			return &pooled
		}
	}
	s.t.Fatal("PgBouncer did not start")
	return nil
}

// StartStandby starts a read-only copy of the server, and returns its host and port.
func (s *Server) StartStandby() string {
	port := strconv.Itoa(s.freePort())
	source := fmt.Sprintf("host=127.0.0.1 port=%d user=wftui password=%s", s.port, s.Password)
	s.must(s.run("pg_basebackup", "-D", "standby", "-d", source, "--write-recovery-conf", "--checkpoint", "fast", "--no-sync"))
	s.must(s.run("pg_ctl", "start", "--wait", "-D", "standby", "--log", "standby.log", "-o", "-h 127.0.0.1 -k '' -N 200 -p "+port))
	s.t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--wait", "-D", "standby", "--mode", "immediate") })
	return "127.0.0.1:" + port
}

func (s *Server) freePort() int {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.must(free.Close())
	return free.Addr().(*net.TCPAddr).Port
}
