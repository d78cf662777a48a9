package sdk

import "time"

// Kind says what a part is for. Each kind has its own names.
type Kind string

// The kinds of part.
const (
	KindStep    Kind = "step"
	KindChooser Kind = "chooser"
	KindRule    Kind = "rule"
)

// Info describes a part.
type Info struct {
	Kind        Kind
	Name        string
	Label       string
	Args        []Arg
	Concurrency int           // calls at once; 0 leaves it to wftui
	Timeout     time.Duration // of one call; 0 leaves it to wftui
	Outside     bool          // it acts on other systems
}

// Arg describes one argument.
type Arg struct {
	Name     string
	Type     string // such as "text", "whole number" or "list of date"
	Help     string
	Default  string
	Required bool
}

// Option changes how a part is run.
type Option func(*Part)

// Timeout bounds one call. In a plugin, the default is a minute.
func Timeout(limit time.Duration) Option { return func(p *Part) { p.info.Timeout = limit } }

// Concurrency bounds how many calls run at once.
func Concurrency(calls int) Option { return func(p *Part) { p.info.Concurrency = calls } }

// Outside marks a step that acts on other systems, so that a dry run does not call it.
func Outside() Option { return func(p *Part) { p.info.Outside = true } }
