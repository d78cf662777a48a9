package service_test

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// A long inbox is searched by the links to an asset, and a short one task by task.
func TestAReviewerSeesTheSameAssetsHoweverLongTheirInbox(t *testing.T) {
	for _, otherTasks := range []int{0, 20} {
		w := servicetest.New(t)
		reviewer := w.User("reviewer", "reviewers")
		w.User("other")
		asset := func(name string) string {
			request := api.AddRequest{Path: "/content/dam/" + name, Type: content.AssetType}
			return servicetest.Call(w, w.Admin, api.AddNode, request).Path
		}
		linking := func(path, link string) string {
			w.Edit(w.Admin, w.Page(path, "Page"), "image", link)
			return path
		}
		withAssets := w.Sync("{id: with, steps: [{participant: reviewers}, {process: activate, args: {assets: true}}]}")
		othersOwn := w.Sync("{id: others, steps: [{participant: other}, {process: activate, args: {assets: true}}]}")
		direct, nested, plain, foreign := asset("direct"), asset("nested"), asset("plain"), asset("foreign")
		fragment := linking("/content/experience-fragments/footer", nested)
		w.Start(w.Admin, withAssets, linking("/content/a", direct))
		w.Start(w.Admin, withAssets, linking("/content/b", fragment+".html"))
		w.Start(w.Admin, "request_for_activation", linking("/content/c", plain))
		w.Start(w.Admin, othersOwn, linking("/content/d", foreign))
		for i := range otherTasks {
			w.Start(w.Admin, withAssets, w.Page(fmt.Sprint("/content/more-", i), "More"))
		}

		for path, want := range map[string]bool{direct: true, fragment: true, nested: true, plain: false, foreign: false, asset("direct-2"): false} {
			if _, err := api.GetNode.Call(t.Context(), reviewer, api.NodeRequest{Path: path}); (err == nil) != want {
				t.Errorf("beside %d other tasks, the reviewer should see %s: %t; got %v", otherTasks, path, want, err)
			}
		}
	}
}
