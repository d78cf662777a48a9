package reminder

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const (
	defaultThreshold = 7
	defaultGroupBy   = "requestReference"
	// MaxThresholdDays is ten years.
	MaxThresholdDays = 3650
)

var (
	ruleKeys = []string{
		"id", "model", "step", "overdue", "threshold_days", "since", "group_by", "to", "cc", "cc_until", "escalate",
		"schedule", "timezone", "hold", "subject", "text", "html",
	}
	validID = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`) // a bound here would be unrolled at every start of wftui
)

// Parse reads a rule's file and checks it against the workspace. It reports every mistake by its line.
func (s *Reminders) Parse(r storage.Reader, source string) (Rule, error) {
	k := model.ReadKeys([]byte(source), "rule", "{id: legal, model: publish-approval}", ruleKeys...)
	k.Require("id", "legal")
	k.Require("model", "publish-approval")
	rule := Rule{
		ID: k.Name("id"), Step: k.Name("step"),
		OnlyOverdue: k.Flag("overdue"),
		To:          k.Names("to"), Cc: k.Names("cc"), Hold: k.Flag("hold"),
		Template: mail.Content{Subject: readTemplate(k, "subject", mail.Subject), Text: readTemplate(k, "text", mail.Text), HTML: readTemplate(k, "html", mail.HTML)},
	}
	rule.readModels(r, k)
	threshold, groupBy := defaultThreshold, defaultGroupBy
	if rule.OnlyOverdue {
		threshold = 0
	}
	if rule.coversSeveral() {
		groupBy = ByPerson
	}
	rule.ThresholdDays, rule.GroupBy = k.Number("threshold_days", threshold, MaxThresholdDays), cmp.Or(k.Name("group_by"), groupBy)
	if rule.ID != "" && (utf8.RuneCountInString(rule.ID) > 100 || !validID.MatchString(rule.ID)) {
		k.Refuse(k.Line("id"), fmt.Errorf("%.120q cannot be a rule's id; use up to 100 letters, digits, _ - and dots", rule.ID))
	}
	if !k.Has("to") {
		rule.To = []string{Assignee}
	}
	k.Refuse(k.Line("since"), rule.setSince(cmp.Or(k.Name("since"), "step")))
	rule.readTimes(k)
	rule.readEscalation(k)
	for key, err := range s.check(r, &rule) {
		k.Refuse(k.Line(key), err)
	}
	return rule, k.Problems().Err()
}

// readModels takes the word all for a model's id if there is such a model.
func (r *Rule) readModels(store storage.Reader, k model.Keys) {
	names := k.Names("model")
	for i, name := range names {
		names[i] = model.CanonicalID(name)
	}
	switch {
	case len(names) == 1 && strings.EqualFold(names[0], everyModel) && len(catalog.Versions(store, names[0])) == 0:
		r.AllModels = true
	case len(names) > 0:
		slices.Sort(names)
		names = slices.Compact(names)
		r.Model, r.FurtherModels = names[0], names[1:]
	case k.Has("model"):
		k.Refuse(k.Line("model"), errors.New("name a model, a list of them, or all"))
	}
}

func (r *Rule) setSince(word string) error {
	if r.SinceStart = strings.EqualFold(word, "start"); !r.SinceStart && !strings.EqualFold(word, "step") {
		return fault.Invalid.New("`since` cannot be %.50q; write step or start", word)
	}
	return nil
}

func (r *Rule) readTimes(k model.Keys) {
	r.Schedule, r.Timezone = k.Name("schedule"), cmp.Or(k.Name("timezone"), "UTC")
	_, err := cron.Zone(r.Timezone)
	k.Refuse(k.Line("timezone"), err)
	if r.Schedule != "" {
		_, err := cron.Parse(r.Schedule, r.Zone())
		k.Refuse(k.Line("schedule"), err)
	} else if r.Hold && !k.Has("schedule") {
		k.Refuse(k.Line("hold"), errors.New("`hold` applies to scheduled batches; add a `schedule`"))
	}
	if until := k.Name("cc_until"); until != "" {
		date, err := text.ParseTime(until, r.Zone())
		k.Refuse(k.Line("cc_until"), err)
		r.CcUntil = date.Format(time.DateOnly)
	}
}

func (r *Rule) readEscalation(k model.Keys) {
	escalate := k.Map("escalate", "escalate: {threshold_days: 14, to: [legal-leads]}", "threshold_days", "to")
	escalate.Require("threshold_days", "14")
	escalate.Require("to", "[legal-leads]")
	r.EscalateDays, r.EscalateTo = escalate.Number("threshold_days", MaxThresholdDays+1, MaxThresholdDays), escalate.Names("to")
	if r.EscalateDays <= r.ThresholdDays {
		k.Refuse(escalate.Line("threshold_days"), fmt.Errorf("an escalation must come after the rule's own threshold of %s", text.Count(r.ThresholdDays, "day")))
	}
	if escalate.Has("to") && len(r.EscalateTo) == 0 {
		k.Refuse(escalate.Line("to"), errors.New("the escalation goes to nobody; name a group, a user or an address"))
	}
}

// readTemplate reports a template's mistake on its line of the rule's file.
func readTemplate(k model.Keys, key string, part mail.Part) string {
	source, line := k.Block(key)
	if source != "" {
		_, err := mail.Template{}.With(part, source)
		if mistake, ok := errors.AsType[*mail.TemplateError](err); ok {
			k.Refuse(line+mistake.Line-1, fmt.Errorf("in the template `%s`: %s", key, mistake.Message))
		}
	}
	return source
}
