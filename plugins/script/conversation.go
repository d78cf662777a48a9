package script

import (
	"context"
	"errors"
	"fmt"

	"github.com/wftui/wftui/plugins/sdk"
)

// conversation is one call of a script's function. All that the script does goes through the Job,
// so its writes commit as those of any plugin do.
type conversation struct {
	part *part
	job  *sdk.Job
	// failure is the first action that went wrong. The script hears of it when it next asks something.
	failure error
	// typed has the values that the script has read, and whose type JSON does not tell: by name, and then by appearance.
	typed map[string]map[string]sdk.Value
}

func (c *conversation) opening(args sdk.JSON) []byte {
	job := c.job
	opening := call{
		Kind: c.part.Kind, Name: c.part.Name, Payload: job.Payload(), Args: rawJSON(args), Vars: job.Vars(),
		Initiator: job.Initiator(), Instance: job.Instance(), Model: job.Model(), Step: job.Step(), Attempt: job.Attempt(), Key: job.Key(),
		Now: job.Now().UnixMilli(), CallbackToken: job.CallbackToken(), CallbackURL: job.CallbackURL(), Polling: job.Polling(),
	}
	if c.part.readsProps.Load() {
		if props, err := job.Props(); err == nil { // a script that needs them asks, and gets the error
			c.noteTypes(props)
			opening.Props = encodeProps(props)
		}
	}
	line, _ := encodeLine(&opening) // it holds nothing that might not encode
	return line
}

// hold talks to the script until the call has ended.
func (c *conversation) hold(ctx context.Context, script *process, opening []byte) (sdk.Answer, error) {
	for line := opening; ; {
		var said message
		if err := script.exchange(line, &said); err != nil {
			return sdk.Answer{}, err
		}
		for _, action := range said.Do {
			if c.failure == nil {
				c.failure = c.do(action)
			}
		}
		line = nil
		switch {
		case said.Ask != nil:
			line = c.reply(ctx, *said.Ask)
		case c.failure != nil && (said.Error != "" || said.Return != nil):
			return sdk.Answer{}, c.failure
		case said.Error != "" && said.Permanent:
			return sdk.Answer{}, sdk.Permanent(errors.New(said.Error))
		case said.Error != "":
			return sdk.Answer{}, errors.New(said.Error)
		case said.Return != nil:
			return c.answer(sdk.JSON(said.Return))
		}
	}
}

func (c *conversation) reply(ctx context.Context, question action) []byte {
	var answer any
	err := c.failure
	if err == nil {
		answer, err = c.ask(ctx, question)
	}
	said := reply{Answer: answer}
	if err != nil {
		said = reply{Error: err.Error(), Permanent: sdk.IsPermanent(err)}
	}
	line, _ := encodeLine(said) // every answer encodes
	return line
}

func (c *conversation) answer(returned sdk.JSON) (sdk.Answer, error) {
	switch kind := c.part.Kind; {
	case kind == sdk.KindChooser && !returned.IsText() && !returned.IsNull():
		return sdk.Answer{}, sdk.Permanent(fmt.Errorf("a chooser returns the name of a user or group, not %.80s", []byte(returned)))
	case kind == sdk.KindChooser:
		return sdk.Answer{Assignee: returned.String()}, nil
	case kind == sdk.KindRule && string(returned) != "true" && string(returned) != "false":
		return sdk.Answer{}, sdk.Permanent(fmt.Errorf("a rule returns true or false, not %.80s", []byte(returned)))
	}
	return sdk.Answer{Holds: c.part.Kind == sdk.KindRule && string(returned) == "true"}, nil
}
