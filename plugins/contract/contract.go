// Package contract is the protocol between wftui and its plugins. It is written, and explained, in
// plugin.proto.
package contract

//go:generate buf generate

// The handshake. Version changes only when plugins have to be rebuilt.
const (
	Version     = 1
	CookieName  = "WFTUI_PLUGIN"
	CookieValue = "workflow"
	// SocketDirName is the environment variable that names the folder for the plugin's socket.
	SocketDirName = "PLUGIN_UNIX_SOCKET_DIR"
)

// Limits on what is sent.
const (
	MaxMessageBytes = 16 << 20
	MaxBatchBytes   = 20 << 20
)

// Variables encodes a map of JSON values.
func Variables[JSON ~[]byte](values map[string]JSON) (encoded []*Variable) {
	for name, value := range values {
		encoded = append(encoded, &Variable{Name: name, Json: value})
	}
	return encoded
}
