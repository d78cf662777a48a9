package host

import (
	"context"
	"errors"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/wftui/wftui/plugins/contract"
)

var handshakeConfig = goplugin.HandshakeConfig{
	ProtocolVersion: contract.Version, MagicCookieKey: contract.CookieName, MagicCookieValue: contract.CookieValue,
}

const serviceName = "workflow"

// service has go-plugin dispense the plugin's *grpc.ClientConn.
type service struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (service) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (service) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
