// Package fuzz holds the fuzz tests of the parsers under core. They share one package because a
// fuzzing build is slow. Plain "go test" runs the seeds and all that fuzzing once found, in testdata.
//
//	go test ./core/internal/fuzz -fuzz FuzzModel -fuzztime 1m -fuzzminimizetime 1x
//
// Queries are fuzzed in core/site/query, globs in core/automation/launcher, and images and documents in plugins/assets.
package fuzz
