package postgres

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wftui/wftui/core/fault"
)

const (
	connectTimeout    = 5 * time.Second
	statementTimeout  = 30 * time.Second // outside turns, with the wait for a connection
	connections       = 16
	fewestConnections = 4 // a rebuild holds one while it waits for commits, whose observers read
	errandConnections = 4
)

// config is a URL: what pgx takes, and our parameters schema and lease.
type config struct {
	*pgxpool.Config
	schema string
	lease  time.Duration // how long a silent process keeps its work
}

var schemaName = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,62}$`)

// CheckURL says what is wrong with a URL, without repeating it: it may hold a password.
func CheckURL(url string) error {
	_, err := parseURL(url)
	return err
}

func parseURL(url string) (c config, err error) {
	c.Config, err = pgxpool.ParseConfig(url)
	isURL := strings.HasPrefix(url, "postgres://") || strings.HasPrefix(url, "postgresql://")
	// A bare / in a password makes the rest of it the database's name, which errors would show.
	if err != nil || !isURL || strings.Contains(c.ConnConfig.Database, "@") {
		return c, fault.Invalid.New("this is not a usable PostgreSQL URL; write postgres://USER:PASSWORD@HOST/DATABASE, with special characters percent-encoded, and check the files that it names")
	}
	parameters := c.ConnConfig.RuntimeParams
	if c.schema = cmp.Or(parameters["schema"], "wftui"); !schemaName.MatchString(c.schema) {
		return c, fault.Invalid.New("the URL's schema must be a name of lower-case letters, digits and _")
	}
	if c.lease, err = time.ParseDuration(cmp.Or(parameters["lease"], "10s")); err != nil || c.lease < time.Second {
		return c, fault.Invalid.New("the URL's lease must be a duration of at least 1s, such as 10s")
	}
	delete(parameters, "schema")
	delete(parameters, "lease")
	parameters["application_name"] = cmp.Or(parameters["application_name"], "wftui")
	// Among several hosts, only the primary is of use.
	isAnother := func(host *pgconn.FallbackConfig) bool {
		return host.Host != c.ConnConfig.Host || host.Port != c.ConnConfig.Port
	}
	if c.ConnConfig.ValidateConnect == nil && slices.ContainsFunc(c.ConnConfig.Fallbacks, isAnother) {
		c.ConnConfig.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	c.ConnConfig.AfterConnect = c.prepareSession
	c.ConnConfig.ConnectTimeout = cmp.Or(c.ConnConfig.ConnectTimeout, connectTimeout)
	if !strings.Contains(url, "pool_max_conns=") {
		c.MaxConns = connections
	} else if c.MaxConns < fewestConnections {
		return c, fault.Invalid.New("the URL's pool_max_conns must be at least %d", fewestConnections)
	}
	c.MaxConnIdleTime = time.Minute
	return c, nil
}

// prepareSession makes its settings by statements, since PgBouncer refuses them as start-up parameters.
func (c config) prepareSession(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, `SET search_path = "`+c.schema+`";
		-- A turn must see what was committed while it waited, and may wait or work for long.
		SET default_transaction_isolation = 'read committed';
		SET statement_timeout = 0;
		SET lock_timeout = 0;
		SET idle_in_transaction_session_timeout = 0;
		-- Every statement wants its primary key, even if it is planned while the table is empty.
		SET plan_cache_mode = force_generic_plan;
		SET enable_seqscan = off;
		SET enable_bitmapscan = off;
		SET jit = off;
		-- The database may be set to acknowledge commits before they are on disk.
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`).Close()
}
