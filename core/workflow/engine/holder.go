package engine

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Where processes share a store, the commit that asks for a call also names the process that will make
// it: the token's holder. The call stays with that process while its session lasts, so claiming work
// needs no write of its own.

// Nobody holds the calls that wait for a server with their plugin.
const Nobody storage.Process = math.MaxUint64

var perHolder = Instances.Counter("holder", func(i *flow.Instance, keys *storage.Keys) {
	for t := range i.Tokens {
		if holder := i.Tokens[t].Holder; holder != 0 && i.State == flow.Running {
			keys.Add(strconv.FormatUint(holder, 10))
		}
	}
})

// Loads returns how many calls each process holds.
func Loads(r storage.Reader) map[storage.Process]int {
	loads := map[storage.Process]int{}
	for fields, count := range perHolder.Scan(r) {
		holder, _ := strconv.ParseUint(fields[0], 10, 64) // as the counter wrote it
		loads[storage.Process(holder)] = count
	}
	return loads
}

func holderOf(token *flow.Token) storage.Process { return storage.Process(token.Holder) }

// holds reports whether a token's call is this process's to make.
func (e *Engine) holds(token *flow.Token) bool {
	return holderOf(token) == e.DB.Self() || !e.DB.IsShared()
}

// canCall reports whether a call could stay with this process.
func (e *Engine) canCall(key poolKey) bool {
	return !e.DB.IsShared() || e.Roster.Can(e.DB.Self(), key.handler())
}

func (key poolKey) handler() cluster.Handler { return cluster.Handler{Kind: key.kind, Name: key.name} }

// place gives each call of an instance a holder that can make it, and returns a copy if that
// changes anything. With spread, it does not prefer this process.
func (c *Change) place(version *catalog.Version, instance *flow.Instance, spread bool) *flow.Instance {
	if version == nil || !c.engine.DB.IsShared() {
		return instance
	}
	placed := instance
	for t := range instance.Tokens {
		token := &instance.Tokens[t]
		var holder storage.Process
		if token.Wait == flow.ForCall {
			holder = c.chooseHolder(holderOf(token), poolFor(version, token).handler(), spread)
		}
		if holder == holderOf(token) {
			continue
		}
		if placed == instance {
			placed = new(*instance)
			placed.Tokens = slices.Clone(instance.Tokens)
		}
		placed.Tokens[t].Holder = uint64(holder)
	}
	return placed
}

func (c *Change) chooseHolder(present storage.Process, handler cluster.Handler, spread bool) storage.Process {
	roster, self := c.engine.Roster, c.engine.DB.Self()
	if roster.Can(present, handler) {
		return present
	}
	if spread || !roster.Can(self, handler) {
		if able := roster.Able(handler); len(able) > 0 {
			return c.engine.balance.lightest(c.Tx, able)
		}
	}
	if !roster.Can(self, handler) && roster.Known(handler.Kind, handler.Name) {
		return Nobody
	}
	return self // if no server has the handler, the call fails and says so
}

// balance estimates the servers' loads between reads of the counter. It belongs to the commit loop.
type balance struct {
	loads   map[storage.Process]int
	choices int
}

func (b *balance) lightest(r storage.Reader, among []storage.Process) storage.Process {
	const choicesPerRead = 256
	if len(among) == 1 {
		return among[0]
	}
	if b.choices%choicesPerRead == 0 {
		b.loads = Loads(r)
	}
	chosen := slices.MinFunc(among, func(p, q storage.Process) int { return cmp.Compare(b.loads[p], b.loads[q]) })
	b.loads[chosen]++
	b.choices++
	return chosen
}

// HasCallsUnderWay reports whether some process is to make a call of an instance, or of a child that it waits for.
func (e *Engine) HasCallsUnderWay(r storage.Reader, id uint64) bool {
	for _, instance := range Lineage(r, id) {
		for t := range instance.Tokens {
			token := &instance.Tokens[t]
			if token.Wait == flow.ForCall && instance.State == flow.Running && holderOf(token) != Nobody && e.PauseOf(r, instance, token) == nil {
				return true
			}
		}
	}
	return false
}
