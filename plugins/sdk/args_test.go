package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/plugins/sdk"
)

type sizeArgs struct {
	Name   string        `arg:"name,required" help:"Of the rendition"`
	Widths []int         `default:"48,140"`
	Sharp  bool          `arg:"sharp"`
	Wait   time.Duration `default:"1m"`
}

func (a sizeArgs) Validate() error {
	if a.Name == "original" {
		return errors.New("that name is reserved")
	}
	return nil
}

type prefixArgs struct {
	Prefix string `arg:"prefix,whole" default:"acme:"`
}

// echo returns a step that reports its arguments as its comment.
func echo[A any]() *sdk.Part {
	return sdk.Step("echo", "", func(_ context.Context, job *sdk.Job, args A) error {
		job.Comment(fmt.Sprint(args))
		return nil
	})
}

func TestArgsAreRead(t *testing.T) {
	for _, c := range []struct {
		part       *sdk.Part
		args, want string
	}{
		{echo[sizeArgs](), `{"name":"a","widths":[1,"2"],"sharp":true,"wait":"3d"}`, "{a [1 2] true 72h0m0s}"},
		{echo[sizeArgs](), `{"name":2027}`, "{2027 [48 140] false 1m0s}"},
		{echo[sizeArgs](), `"widths=1, 2,name = a\r\n\r\nsharp=true,"`, "{a [1 2] true 1m0s}"},
		{echo[prefixArgs](), `"a=b,c"`, "{a=b,c}"},
		{echo[prefixArgs](), ``, "{acme:}"},
		{echo[prefixArgs](), `{"prefix":""}`, "{}"},
		{echo[string](), `"as ${it} is"`, "as ${it} is"},
		{echo[sdk.Map](), `"a=1"`, "map[a:1]"},
		{echo[sdk.NoArgs](), `""`, "{}"},
	} {
		result, err := c.part.Run(t.Context(), &sdk.Call{Args: sdk.JSON(c.args)}, nil)
		if err = errors.Join(err, c.part.CheckArgs(t.Context(), sdk.JSON(c.args))); err != nil || result.Comment != c.want {
			t.Errorf("%s gives %q and %v, want %q", c.args, result.Comment, err, c.want)
		}
	}
}

func TestBadArgsFailTheCheckAndTheRun(t *testing.T) {
	for _, c := range []struct {
		part       *sdk.Part
		args, want string
	}{
		{echo[sizeArgs](), ``, "name is required"},
		{echo[sizeArgs](), `{"name":"a","width":1}`, `did you mean "widths"?`},
		{echo[sizeArgs](), `{"name":"a","widths":[1.5]}`, "widths (list of whole number): 1.5 does not fit"},
		{echo[sizeArgs](), `{"wait":"soon"}`, "name is required; the argument wait"},
		{echo[sizeArgs](), `{"name":["a"]}`, "name (text)"},
		{echo[sizeArgs](), `{"name":"${x}","wait":5}`, "not a duration"},
		{echo[sizeArgs](), `"name=a,name=b"`, "given twice"},
		{echo[sizeArgs](), `"thumbnail"`, "not name=value"},
		{echo[sizeArgs](), `{"name":"original"}`, "reserved"},
		{echo[sizeArgs](), `[1]`, "a map or one string"},
		{echo[string](), `{"a":1}`, "one string"},
		{echo[sdk.NoArgs](), `"x"`, "takes no args"},
	} {
		_, failure := c.part.Run(t.Context(), &sdk.Call{Args: sdk.JSON(c.args)}, nil)
		problem := c.part.CheckArgs(t.Context(), sdk.JSON(c.args))
		if !sdk.IsPermanent(failure) || !strings.Contains(failure.Error(), c.want) || !strings.Contains(fmt.Sprint(problem), c.want) {
			t.Errorf("%s fails with %v and is checked as %v, want %q", c.args, failure, problem, c.want)
		}
	}
}

func TestExpressionsPassTheCheckForAnyType(t *testing.T) {
	if err := echo[sizeArgs]().CheckArgs(t.Context(), sdk.JSON(`{"name":"${vars.n}","widths":["${vars.w}"],"sharp":"${true}"}`)); err != nil {
		t.Error(err)
	}
}

func TestArgsDescribeThemselves(t *testing.T) {
	const want = "[{name text Of the rendition  true} {widths list of whole number  48,140 false} {sharp boolean   false} {wait duration  1m false}]"
	if got := fmt.Sprint(echo[sizeArgs]().Info().Args); got != want {
		t.Errorf("got %s", got)
	}
}

func TestABadDefaultIsFoundAtOnce(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "the default of the argument n") {
			t.Errorf("got %s", got)
		}
	}()
	echo[struct {
		N int `default:"many"`
	}]()
}
