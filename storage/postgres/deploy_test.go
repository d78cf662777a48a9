package postgres_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/postgres"
	"github.com/wftui/wftui/storage/postgres/pgtest"
	"github.com/wftui/wftui/storage/storetest"
)

func TestThroughPgBouncer(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t).BehindPgBouncer()
	storetest.RunShared(t, func(*testing.T) func() (*storage.DB, error) {
		url := server.NewURL()
		return func() (*storage.DB, error) { return join(url) }
	})
}

func TestAURLWithTwoHostsFindsThePrimary(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	address, err := url.Parse(primary.NewURL())
	must(t, err)
	both := strings.Replace(address.String(), address.Host, primary.StartStandby()+","+address.Host, 1)
	_, err = next(t.Context(), mustJoin(t, both))
	must(t, err)
}

func TestOnlyADatabaseThatIsDownIsWorthWaitingFor(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	if _, err := join(strings.Replace(server.NewURL(), server.Password, "wrong", 1)); err == nil || errors.Is(err, postgres.ErrDown) {
		t.Errorf("with a wrong password: %v", err)
	}
	server.Crash()
	if _, err := join(server.NewURL()); !errors.Is(err, postgres.ErrDown) {
		t.Errorf("without a server: %v", err)
	}
}
