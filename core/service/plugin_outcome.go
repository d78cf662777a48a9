package service

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/step"
)

// trialOutcome is what a call would do, by the subject that it would do it to.
type trialOutcome map[string]trialEffect

const failureSubject = "failure"

// trialEffect is what a call would make of one subject.
type trialEffect struct {
	text string
	// For a property, these are the type that it would get, and the value that it has now.
	valueType, stored string
}

// contrast describes what two versions make of one subject. The texts are equal only if the effects are.
func contrast(before, after trialEffect) (was, is string) {
	if before.text == after.text && before.valueType != after.valueType {
		return before.text + " (" + before.valueType + ")", after.text + " (" + after.valueType + ")"
	}
	// A version that does not change a property leaves it as it is stored.
	return cmp.Or(before.text, after.stored), cmp.Or(after.text, before.stored)
}

// outcomeOf tries a call. It returns nil for one whose arguments cannot be evaluated.
func (c *call) outcomeOf(ctx context.Context, handler step.Handler, call engine.TrialCall) (trialOutcome, error) {
	trial, result, err := c.runTrial(ctx, handler, call)
	if !result.Called {
		return nil, err
	}
	heading, _, _ := strings.Cut(trial.Failure, "\n") // a trace differs with every edit
	outcome := trialOutcome{
		failureSubject: {text: heading}, "assignee": {text: trial.Assignee}, "comment": {text: trial.Comment},
		"effects": {text: strings.Join(trial.Effects, "; ")},
	}
	if trial.Holds != nil {
		outcome["answer"] = trialEffect{text: fmt.Sprint(*trial.Holds)}
	}
	for _, difference := range trial.Differences {
		effect := trialEffect{text: cmp.Or(difference.After, "("+difference.Kind+")"), stored: difference.Before}
		if node := repository.Node(result.After, difference.Path); node != nil {
			effect.valueType = node.Props[difference.Property].Type.String()
		}
		outcome[path.Join(difference.Path, difference.Property)] = effect
	}
	for name, value := range trial.Variables {
		outcome["variable "+name] = trialEffect{text: string(value)}
	}
	for i, mail := range result.Mails {
		outcome[fmt.Sprint("text of mail ", i+1)] = trialEffect{text: mail.Text}
	}
	for i, start := range result.Starts {
		for name, value := range start.Variables {
			outcome[fmt.Sprintf("variable %s of start %d", name, i+1)] = trialEffect{text: string(value)}
		}
	}
	return outcome, err
}
