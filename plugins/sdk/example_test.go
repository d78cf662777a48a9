package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/plugins/sdktest"
)

func ExampleStep() {
	type tagArgs struct {
		Tags []string `arg:"tags,required" help:"Added to the page"`
	}
	tag := sdk.Step("tag", "Tag the page", func(_ context.Context, job *sdk.Job, args tagArgs) error {
		job.SetProp("cq:tags", args.Tags)
		return nil
	})

	site := sdktest.NewExample()
	site.AddPage("/content/news", nil)
	site.MustRun(tag, sdktest.Call{Payload: "/content/news", Args: "tags=ferry,timetable"})
	fmt.Println(site.Props("/content/news")["cq:tags"].Items)
	fmt.Println(site.CheckArgs(tag, sdktest.Values{"tag": "ferry"}))
	// Output:
	// [ferry timetable]
	// unknown argument "tag"; did you mean "tags"? the argument tags is required
}

func ExampleChooser() {
	owner := sdk.Chooser("owner", "Route to the page's owner", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (string, error) {
		props, err := job.Props()
		return props["owner"].Text(), err
	})

	site := sdktest.NewExample()
	site.AddPage("/content/terms", sdktest.Values{"owner": "legal"})
	fmt.Println(site.MustRun(owner, sdktest.Call{Payload: "/content/terms"}).Assignee)
	// Output: legal
}

func ExampleCheck() {
	shortTitle := sdk.Check("short-title", "The title is short", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (bool, string, error) {
		props, err := job.Props()
		words := len(strings.Fields(props["jcr:title"].Text()))
		return words <= 3, fmt.Sprintf("The title has %d words", words), err
	})

	site := sdktest.NewExample()
	site.AddPage("/content/news", sdktest.Values{"jcr:title": "All the news of the harbour"})
	outcome := site.MustRun(shortTitle, sdktest.Call{Payload: "/content/news"})
	fmt.Println(outcome.Holds, outcome.Comment)
	// Output: false The title has 6 words
}

func ExampleJob_Query() {
	retire := sdk.Step("retire", "Withdraw old pages", func(ctx context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		paths, err := job.Query(ctx, "SELECT * FROM [cq:Page] WHERE [jcr:content/year] < 2020")
		for _, path := range paths {
			job.Start("request_for_deactivation", path, nil)
		}
		return err
	})

	site := sdktest.NewExample()
	site.AddPage("/content/old", sdktest.Values{"year": 2012})
	site.AddPage("/content/new", sdktest.Values{"year": 2027})
	for _, start := range site.MustRun(retire, sdktest.Call{}).Starts {
		fmt.Println(start.Model, start.Payload)
	}
	// Output: request_for_deactivation /content/old
}

func ExamplePermanent() {
	refuse := sdk.Step("refuse", "Write, and then give up", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.SetProp("checked", true)
		return sdk.Permanent(errors.New("the licence has expired"))
	})

	site := sdktest.NewExample()
	site.AddPage("/content/news", nil)
	_, err := site.Run(refuse, sdktest.Call{Payload: "/content/news"})
	fmt.Println(err, sdktest.IsPermanent(err), len(site.Props("/content/news")))
	// Output: the licence has expired true 0
}
