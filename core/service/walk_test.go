package service_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/storage"
)

// TestEveryOperationIsClosedByDefault walks api.All() as an outsider, a reviewer, a lead, an auditor and an
// administrator. An operation without a row fails it. Add rows in the init function of any test file here:
// adminOnly for an operation that only administrators have, and otherwise a probe for each way that
// a request can name something.
//
// All but the administrator send each request to two workspaces, which differ only in what is
// hidden from them (see newScene). The two answers must be the same, so no list, count, cursor or
// error can tell them anything about it. Nothing that the auditor sends may change a record.
func TestEveryOperationIsClosedByDefault(t *testing.T) {
	with, without, forAdmins := newScene(t, true), newScene(t, false), newScene(t, true)
	for _, op := range api.All() {
		t.Run(op.Name, func(t *testing.T) {
			switch row := rows[op]; {
			case row == nil:
				t.Fatal("this operation has no row; add one with adminOnly, localOnly or probe")
			case row.adminOnly:
				row.walkAdminOnly(t, op, forAdmins)
			case op.Has(api.Writes):
				row.walk(t, op, newScene(t, true), newScene(t, false))
			default:
				row.walk(t, op, with, without)
			}
		})
	}
}

type row struct {
	adminOnly bool
	localOnly bool
	probes    []*request
}

type request struct {
	params any
	upload string
	want   outcomes

	lead, auditor fault.Code
}

// overseen sets the codes that the lead and the auditor get, where those are not the outsider's.
func (r *request) overseen(lead, auditor fault.Code) { r.lead, r.auditor = lead, auditor }

// outcomes are the codes that each person gets.
type outcomes struct{ outsider, reviewer, admin fault.Code }

// The usual outcomes.
var (
	forAll       = outcomes{}
	forReviewer  = outcomes{outsider: fault.NotFound}
	hiddenAbsent = outcomes{outsider: fault.NotFound, reviewer: fault.NotFound}
	hiddenDenied = outcomes{outsider: fault.Denied, reviewer: fault.Denied}
)

var rows = map[*api.Spec]*row{}

func adminOnly(ops ...*api.Spec) {
	for _, op := range ops {
		rows[op] = &row{adminOnly: true}
	}
}

// localOnly is adminOnly for operations that work only on the server's own machine.
func localOnly(ops ...*api.Spec) {
	for _, op := range ops {
		rows[op] = &row{adminOnly: true, localOnly: true}
	}
}

// probe adds a request to an operation's row. The administrator's turn comes after all the others'.
func probe[Params, Result any](op api.Op[Params, Result], want outcomes, params Params) *request {
	return probeUpload(op, want, params, "")
}

func probeUpload[Params, Result any](op api.Op[Params, Result], want outcomes, params Params, upload string) *request {
	if rows[op.Spec] == nil {
		rows[op.Spec] = &row{}
	}
	added := &request{params: &params, upload: upload, want: want, lead: want.outsider, auditor: want.outsider}
	rows[op.Spec].probes = append(rows[op.Spec].probes, added)
	return added
}

func (r *row) walk(t *testing.T, op *api.Spec, with, without *scene) {
	if op.Access != api.Anyone {
		r.probes[0].expect(t, op, with, "", fault.Unauthenticated)
	}
	before := with.records()
	for _, user := range []string{auditor, outsider, reviewer, lead} {
		for _, probe := range r.probes {
			want := map[string]fault.Code{outsider: probe.want.outsider, reviewer: probe.want.reviewer, lead: probe.lead, auditor: probe.auditor}[user]
			if one, other := probe.expect(t, op, with, user, want), probe.expect(t, op, without, user, want); one != other {
				t.Errorf("with %+v, the %s can tell what is hidden:\n%s\nand where nothing is:\n%s", probe.params, user, one, other)
			}
		}
		if user == auditor {
			with.expectRecords(t, before)
		}
	}
	for _, probe := range r.probes {
		probe.expect(t, op, with, admin, probe.want.admin)
	}
}

func (r *row) walkAdminOnly(t *testing.T, op *api.Spec, s *scene) {
	params, _ := op.New()
	empty := request{params: params}
	empty.expect(t, op, s, "", fault.Unauthenticated)
	for _, user := range []string{outsider, reviewer, lead, auditor} {
		empty.expect(t, op, s, user, fault.Denied)
	}
	if _, err := empty.send(t, op, api.As(s.Admin, reviewer)); fault.CodeOf(err) != fault.Denied {
		t.Errorf("an administrator acting as the reviewer got %v", err)
	}
	if _, err := empty.send(t, op, s.Client(service.Caller{User: admin})); (fault.CodeOf(err) == fault.Denied) != r.localOnly {
		t.Errorf("an administrator on another machine got %v", err)
	}
	if _, err := empty.send(t, op, s.Admin); fault.CodeOf(err) == fault.Denied || fault.CodeOf(err) == fault.Internal {
		t.Errorf("an administrator got %v", err)
	}
}

// expect returns the whole answer as text.
func (r *request) expect(t *testing.T, op *api.Spec, s *scene, user string, want fault.Code) string {
	t.Helper()
	answer, err := r.send(t, op, s.Client(service.Caller{User: user, Local: true}))
	if fault.CodeOf(err) != want {
		t.Errorf("with %+v, %q got %q (%v), want %q", r.params, user, fault.CodeOf(err), err, want)
	}
	return fmt.Sprintln(randomIDs.ReplaceAllString(answer, "…"), err)
}

func (s *scene) expectRecords(t *testing.T, before map[string]string) {
	t.Helper()
	for table, records := range s.records() {
		if records != before[table] {
			t.Errorf("the auditor has changed the table %q", table)
		}
	}
}

// records returns what each table holds. It leaves out the search index, which catches up in the background,
// and the sequences, which number its segments.
func (s *scene) records() map[string]string {
	tables := map[string]string{}
	s.Must(s.DB.View(func(r storage.Reader) error {
		for _, table := range storage.Portable(storage.Format) {
			if strings.HasPrefix(table.Name(), "search") || table.Name() == "number" {
				continue
			}
			var all strings.Builder
			for record := range table.Encoded(r) {
				all.Write(record)
			}
			tables[table.Name()] = all.String()
		}
		return nil
	}))
	return tables
}

// randomIDs matches node ids and the start of a watch's cursor.
var randomIDs = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[A-Z2-7]{26}`)

func (r *request) send(t *testing.T, op *api.Spec, client api.Client) (answer string, err error) {
	params, result := op.New()
	reflect.ValueOf(params).Elem().Set(reflect.ValueOf(r.params).Elem())
	var out bytes.Buffer
	err = client.Do(t.Context(), api.Request{Op: op, Params: params, Result: result, Upload: strings.NewReader(r.upload), Download: &out})
	if err := json.NewEncoder(&out).Encode(result); err != nil {
		t.Fatal(err)
	}
	return out.String(), err
}
