package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/flow"
)

// CallbackToken returns what an outside job presents to finish an external step.
func CallbackToken(instance *flow.Instance, token *flow.Token) string {
	return fmt.Sprintf("%d-%s", instance.ID, token.Secret)
}

// Callback finishes the external step whose token is presented.
func (c *Change) Callback(presented string, event flow.Callback) (*flow.Instance, error) {
	number, secret, _ := strings.Cut(presented, "-")
	id, err := strconv.ParseUint(number, 10, 64)
	instance := Get(c.Tx, id)
	if err != nil || instance == nil {
		return nil, flow.ErrUnknownCallback
	}
	event.Secret = secret
	if token := instance.CallbackToken(secret); token != nil && event.Failure == "" && c.hooks.Callback != nil {
		if event.Variables, err = c.editForCallback(instance, token, event.Variables); err != nil {
			return nil, err
		}
	}
	return c.Apply(id, event)
}

// editForCallback makes the edits that a callback brings, as the step's service user, and returns its other variables.
func (c *Change) editForCallback(instance *flow.Instance, token *flow.Token, variables data.Map) (data.Map, error) {
	version, err := c.versionOf(instance)
	if err != nil {
		return nil, err
	}
	s := version.Step(token.Step)
	edits, others, err := c.hooks.Callback(c.Tx, s, instance.Payload, variables)
	if err != nil || len(edits) == 0 {
		return others, err
	}
	user, err := c.serviceUser(version.Model, s)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if _, err := c.Edit(Editor{User: user, NoLaunchers: instance.NoLaunchers}, edit); err != nil {
			return nil, err
		}
	}
	return others, c.launch(instance)
}
