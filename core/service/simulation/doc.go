// Package simulation is the model-based test of the whole service. It has no code but its tests.
//
// Simulated people use the real API at random. An oracle, which shares no code with the product,
// keeps what they wrote, saw and decided. After every operation, invariants hold the product to it.
// A sequence is then replayed on other stores and with other bulk runners, which must all agree.
// A failure is shrunk to a short transcript, which can be replayed:
//
//	go test ./core/service/simulation -v -operations 100000 -seed 7
//	go test ./core/service/simulation -v -replay FILE
//
// Every transcript in testdata is replayed as a regression test.
//
// To add an operation, write a method of sim that makes its choices, calls the API and tells the
// oracle, and give it a row in operations. To add an invariant, write a method that calls failf,
// and give it a row in invariants. Both tables are in tables_test.go.
package simulation
