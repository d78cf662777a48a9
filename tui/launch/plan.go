package launch

import (
	"errors"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/widget"
)

func planFields() []widget.Field {
	return []widget.Field{
		{Name: "relative", Label: "Relative path", Hint: "applied to each hit, such as jcr:content"},
		{Name: "title", Hint: "the model's"},
		{Name: "runner", Type: api.ChoiceField, Options: api.Runners, Value: api.Runners[0]},
		{Name: "trial", Check: checkCount, Hint: "stop after the first so many"},
		inFlightField(""),
		rateField(""),
		{Name: "timeout", Check: checkDuration, Hint: "for each payload, such as 5m"},
		{Name: "retries", Check: checkCount, Hint: "of each failed payload"},
		{Name: "share", Label: "Stop above %", Type: api.NumberField, Hint: "of finished payloads that failed"},
		{Name: "launchers", Label: "Fire launchers", Type: api.BooleanField, Value: "true"},
		{Name: "purge", Label: "Purge instances", Type: api.BooleanField, Value: "false"},
		{Name: "override", Hint: overrideHint},
	}
}

func inFlightField(value string) widget.Field {
	return widget.Field{Name: "in-flight", Label: "In flight", Value: value, Check: checkCount, Hint: "at most so many payloads at once"}
}

func rateField(value string) widget.Field {
	return widget.Field{Name: "rate", Type: api.NumberField, Value: value, Hint: "at most so many payloads a second"}
}

func planned(model api.Model, paths []string, values widget.Values) runRequest {
	request := api.StartRunRequest{Paths: paths, RunPlan: api.RunPlan{
		Model: model.ID, Title: strings.TrimSpace(values["title"]), Runner: values["runner"], Variables: variables(model, values),
		Query: strings.TrimSpace(values["query"]), Relative: strings.TrimSpace(values["relative"]),
		InFlight: int(number(values["in-flight"])), Rate: number(values["rate"]), Timeout: strings.TrimSpace(values["timeout"]),
		Retries: int(number(values["retries"])), FailureShare: number(values["share"]) / 100, Trial: int(number(values["trial"])),
		NoLaunchers: values["launchers"] == "false", Purge: values["purge"] == "true", Override: strings.TrimSpace(values["override"]),
	}}
	if len(paths) > 0 {
		request.List = "nodes chosen in the console"
	}
	return runRequest{request, values["paths"]}
}

// PaceFields asks for a run's in-flight limit and rate anew; Paced reads the answer.
func PaceFields(run api.Run) []widget.Field {
	inFlight, rate := inFlightField(strconv.Itoa(run.InFlight)), rateField("")
	if inFlight.Required = true; run.Rate > 0 {
		rate.Value = strconv.FormatFloat(run.Rate, 'f', -1, 64)
	}
	return []widget.Field{inFlight, rate}
}

// Paced is the request that the values of PaceFields stand for.
func Paced(run api.Run, values widget.Values) api.ControlRunRequest {
	return api.ControlRunRequest{ID: run.ID, Action: api.ActionPace, InFlight: new(int(number(values["in-flight"]))), Rate: new(number(values["rate"]))}
}

// number reads a field that has been checked. An empty one is 0.
func number(typed string) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	return n
}

func checkCount(typed string) error {
	if _, err := strconv.ParseUint(typed, 10, 31); err != nil {
		return errors.New("give a whole number, such as 100")
	}
	return nil
}

func checkDuration(typed string) error {
	_, err := text.ParseDuration(typed)
	return err
}
