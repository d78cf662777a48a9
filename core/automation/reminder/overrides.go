package reminder

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

var overridable = []string{"thresholdDays", "since", "step", "groupBy", "to", "cc"}

// Override returns a rule with some keys changed for one run. Keys are spelt as in overridable or as
// in the rule's file.
func (s *Reminders) Override(r storage.Reader, rule Rule, overrides data.Value) (Rule, error) {
	if len(overrides) == 0 {
		return rule, nil
	}
	var values data.Map
	if json.Unmarshal(overrides, &values) != nil || values == nil {
		return rule, fault.Invalid.New(`the overrides must be a JSON object, like {"thresholdDays": 1}`)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := rule.override(key, values[key]); err != nil {
			return rule, err
		}
	}
	for key, err := range s.check(r, &rule) {
		if _, overridden := values[key]; overridden && err != nil {
			return rule, fault.Invalid.New("the override %q is refused: %v", key, err)
		}
	}
	return rule, nil
}

func (r *Rule) override(key string, value data.Value) error {
	var ok bool
	want := "some text"
	switch key {
	case "thresholdDays", "threshold_days":
		want = "a whole number of days, from 0 to ten years"
		ok = decode(value, &r.ThresholdDays) && r.ThresholdDays >= 0 && r.ThresholdDays <= MaxThresholdDays
	case "since":
		want, ok = `"step" or "start"`, r.setSince(value.String()) == nil
	case "step":
		r.StepID, ok = "", decode(value, &r.Step) && r.Step != ""
	case "groupBy", "group_by":
		ok = decode(value, &r.GroupBy) && r.GroupBy != ""
	case "to":
		want, ok = "a list of names", decode(value, &r.To)
	case "cc":
		want, ok = "a list of names", decode(value, &r.Cc)
		r.CcUntil = ""
	default:
		return fault.Invalid.New("there is no override %.100q, only %s%s", key, strings.Join(overridable, ", "), text.DidYouMean(key, overridable))
	}
	if !ok {
		return fault.Invalid.New("the override %q takes %s, not %.100s", key, want, []byte(value))
	}
	return nil
}

// decode never writes into what target holds, which the saved rule shares.
func decode[T any](value data.Value, target *T) bool {
	var decoded T
	err := json.Unmarshal(value, &decoded)
	*target = decoded
	return err == nil && !value.IsNull()
}
