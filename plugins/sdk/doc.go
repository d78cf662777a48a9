// Package sdk is all that a plugin's author needs. A plugin is a program that serves steps,
// choosers, rules and checks:
//
//	func main() {
//		sdk.Serve("acme", "1.0.0", sdk.Step("stamp", "Mark the page as checked", stamp))
//	}
//
//	func stamp(ctx context.Context, job *sdk.Job, _ sdk.NoArgs) error {
//		job.SetProp("checked", true)
//		return nil
//	}
//
// What a step writes commits together with its completion, or not at all. The step itself may run
// more than once, so give Job.Key to any outside system that must act only once.
//
// Package sdktest runs parts in tests, and docs/plugin-author.md is the guide.
package sdk
