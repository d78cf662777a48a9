package sdk

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"

	"github.com/wftui/wftui/plugins/contract"
)

// Serve is a plugin's main function: it serves the parts until wftui stops the plugin, or is gone.
// Print nothing to standard output before calling it. Afterwards, all output goes to the plugin's log.
//
// The name is made of lower-case letters, digits, ".", "_" and "-".
func Serve(name, version string, parts ...*Part) {
	if os.Getenv(contract.CookieName) != contract.CookieValue {
		fmt.Fprintf(os.Stderr, "This is %s %s, a plugin for wftui. Install it with:\n\n  wftui plugin install %s\n", name, version, os.Args[0])
		os.Exit(2)
	}
	listener, err := net.Listen("unix", filepath.Join(os.Getenv(contract.SocketDirName), "plugin"))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// A plugin's heap is so small that Go would collect it every few thousand calls. This is never touched.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	defer ServeOn(listener, name, version, parts...)()
	// This line is all that go-plugin asks of a plugin. Its own server would link eight more modules.
	fmt.Printf("1|%d|unix|%s|grpc\n", contract.Version, listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin) // wftui holds it open for as long as it wants the plugin
}
