package peer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	restate "github.com/restatedev/sdk-go"
	"github.com/restatedev/sdk-go/server"

	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

var restatePeer = Peer{
	Name: "restate", InFlight: restateInFlight, Instances: 10_000, CrossesProcess: true, Open: openRestate,
	Settings: "Restate's server with its defaults, which sync its log, and one partition. Its steps run in another process, as a plugin's do.",
}

const restateInFlight = 256

// Auto is the service. Restate takes its name from the type's.
type Auto struct{}

// Five runs the durable steps.
func (Auto) Five(ctx restate.Context, n int) (_ int, err error) {
	for range Steps {
		n, err = restate.Run(ctx, func(run restate.RunContext) (int, error) { return increment(run, n) })
		if err != nil {
			return 0, err
		}
	}
	return n, nil
}

type restateEngine struct {
	ingress string
	client  *http.Client
}

func openRestate(ctx context.Context, box *sandbox.Sandbox) (Engine, error) {
	var ingress, admin, node, service string
	for _, port := range []*string{&ingress, &admin, &node, &service} {
		free, err := sandbox.FreePort()
		if err != nil {
			return nil, err
		}
		*port = free
	}
	const host = "127.0.0.1"
	_, err := box.Start(ctx, "", "env", "RESTATE_DISABLE_TELEMETRY=true",
		"RESTATE_INGRESS__BIND_ADDRESS="+host+":"+ingress, "RESTATE_ADMIN__BIND_ADDRESS="+host+":"+admin,
		"restate-server", "--base-dir", box.Dir, "--listen-mode", "tcp", "--bind-ip", host, "--bind-port", node, "--advertised-host", host,
		"--default-num-partitions", "1", "--log-filter", "error,restate_server=info")
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(ctx)
	box.Defer(func() error {
		stop()
		return nil
	})
	go func() { // if it cannot serve, registering it fails
		_ = server.NewRestate().WithLogger(logger.Handler(), true).Bind(restate.Reflect(Auto{})).Start(serving, host+":"+service)
	}()
	e := &restateEngine{ingress: "http://" + host + ":" + ingress, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: restateInFlight}}}
	for range 100 { // until the server is up, and has run one instance
		err = e.post(ctx, "http://"+host+":"+admin+"/deployments", fmt.Sprintf(`{"uri": "http://%s:%s"}`, host, service))
		if err == nil {
			err = e.Auto5(ctx, -1)
		}
		if err == nil || ctx.Err() != nil {
			break
		}
		time.Sleep(300 * time.Millisecond)
	}
	return e, err
}

func (e *restateEngine) Auto5(ctx context.Context, _ int) error {
	return e.post(ctx, e.ingress+"/Auto/Five", "0")
}

// CompactSize is not measured, since Restate is compared only on speed.
func (*restateEngine) CompactSize(context.Context) (int64, error) { return 0, errors.ErrUnsupported }

func (e *restateEngine) post(ctx context.Context, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := e.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}
