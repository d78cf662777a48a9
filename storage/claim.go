package storage

import "math/rand/v2"

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Claim
//msgp:replace Process with:uint64

// Claim marks records as belonging to work that takes many commits, so that what a crash leaves behind
// can be told from what is still under way. The zero Claim is nobody's.
type Claim struct {
	Process Process
	Token   uint64
}

// Claim returns a new claim, which holds until it is released or this process ends.
func (db *DB) Claim() (claim Claim, release func()) {
	claim = Claim{Process: db.self, Token: rand.Uint64() | 1}
	db.claims.Store(claim, struct{}{})
	return claim, func() { db.claims.Delete(claim) }
}

// Abandoned reports whether a claim no longer holds. It is exact inside a change.
func (db *DB) Abandoned(claim Claim) bool {
	if claim.Process != db.self {
		return !db.Present(claim.Process)
	}
	_, held := db.claims.Load(claim)
	return !held
}
