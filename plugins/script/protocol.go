package script

import "github.com/wftui/wftui/plugins/sdk"

// The messages of the line protocol, each one line of JSON. The script reads descriptor 3 and writes
// descriptor 4, which leaves its standard output free for stray prints.

// Limits of the protocol. A file travels as base64 in one line.
const (
	maxLineBytes = 48 << 20
	maxFileBytes = 32 << 20
)

// greeting is the script's first line.
type greeting struct {
	Parts []declaration `json:"parts"`
}

type declaration struct {
	Kind        sdk.Kind `json:"kind"`
	Name        string   `json:"name"`
	Label       string   `json:"label"`
	Timeout     string   `json:"timeout"`
	Concurrency int      `json:"concurrency"`
	Outside     bool     `json:"outside"`
	Args        []struct {
		Name     string   `json:"name"`
		Type     string   `json:"type"`
		Help     string   `json:"help"`
		Default  sdk.JSON `json:"default"`
		Required bool     `json:"required"`
	} `json:"args"`
}

// call begins a conversation.
type call struct {
	Kind          sdk.Kind `json:"kind"`
	Name          string   `json:"name"`
	Payload       string   `json:"payload"`
	Props         rawJSON  `json:"props,omitzero"`
	Args          rawJSON  `json:"args"`
	Vars          sdk.Map  `json:"vars,omitempty"`
	Initiator     string   `json:"initiator"`
	Instance      uint64   `json:"instance"`
	Model         string   `json:"model"`
	Step          string   `json:"step"`
	Attempt       int      `json:"attempt"`
	Key           string   `json:"key"`
	Now           int64    `json:"now"` // in milliseconds since 1970
	CallbackToken string   `json:"callback_token,omitzero"`
	CallbackURL   string   `json:"callback_url,omitzero"`
	Polling       bool     `json:"polling,omitzero"`
}

// message is any later line of the script. Its actions come first. Then it asks something, ends the
// call with Return or Error, or has nothing more to say.
type message struct {
	Do        []action `json:"do"`
	Ask       *action  `json:"ask"`
	Return    rawJSON  `json:"return"`
	Error     string   `json:"error"`
	Permanent bool     `json:"permanent"`
}

// action is a method of the Job, with whichever parameters that takes.
type action struct {
	Op        string   `json:"op"`
	Path      string   `json:"path"`
	Text      string   `json:"text"`
	Type      string   `json:"type"`
	Values    sdk.Map  `json:"values"`
	Target    string   `json:"target"`
	Data      []byte   `json:"data"`
	Model     string   `json:"model"`
	To        []string `json:"to"`
	Cc        []string `json:"cc"`
	Subject   string   `json:"subject"`
	Level     string   `json:"level"`
	Completed float64  `json:"completed"`
}

// reply answers what the script asked.
type reply struct {
	Answer    any    `json:"answer"`
	Error     string `json:"error,omitzero"`
	Permanent bool   `json:"permanent,omitzero"`
}

type node struct {
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Props    rawJSON `json:"props"`
	Children []*node `json:"children"`
}
