package builtin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

type languageCopyArgs struct {
	Language string `arg:"language,required" help:"Such as fr or pt_br"`
	From     string `arg:"from" default:"en" help:"The original's language, if its path names none"`
	Start    string `arg:"start" help:"A model to start on the copy, with this instance's variables"`
}

var languageName = regexp.MustCompile(`^[a-z]{2}([_-][A-Za-z]{2,4})?$`)

// languageOf returns the tag that a page's name stands for, or "".
func languageOf(name string) string {
	if tag, err := language.Parse(name); err == nil && languageName.MatchString(name) {
		return tag.String()
	}
	return ""
}

func (a languageCopyArgs) Validate() error {
	for _, name := range []string{a.Language, a.From} {
		if languageOf(strings.ToLower(name)) == "" {
			return fmt.Errorf("%.40q is not a language; write it like fr or pt_br", name)
		}
	}
	return nil
}

func languageCopy(_ context.Context, sdkJob *sdk.Job, args languageCopyArgs) error {
	job := convert.Job{Job: sdkJob}
	page, err := job.PayloadNode()
	if err != nil {
		return err
	}
	if page.Type != content.PageType || page.Body() == page {
		return sdk.Permanent(fmt.Errorf("only a page can be translated, and %s is a %s", job.Payload(), page.Type))
	}
	from, err := languageRoot(job)
	if err != nil {
		return err
	}
	args.Language = strings.ToLower(args.Language)
	original, parent := strings.ToLower(args.From), from
	if name := content.Name(from); languageOf(name) != "" {
		original, parent = name, content.Parent(from)
	}
	if languageOf(original) == languageOf(args.Language) {
		return sdk.Permanent(fmt.Errorf("%s is in the language %s already", job.Payload(), args.Language))
	}
	to, err := copyRoot(job, parent, args.Language)
	if err != nil {
		return err
	}
	path := to + job.Payload()[len(from):]
	if err := addPages(job, from, to, path); err != nil {
		return err
	}
	job.Version(path, "before the update")
	body := *page.Body()
	body.Props = content.Properties{}
	maps.Copy(body.Props, page.Body().Props)
	delete(body.Props, content.UUIDProp)
	body.Props[xliff.LanguageProp] = content.String(languageOf(args.Language))
	body.Props[xliff.SourceLanguageProp] = content.String(languageOf(original))
	job.Remove(content.Join(path, content.ContentName))
	job.AddTree(content.Join(path, content.ContentName), &body)
	job.Version(path, "to translate")
	job.Translate(path, args.Start)
	job.Comment("The copy is " + path)
	if args.Start != "" {
		job.Start(args.Start, path, job.Vars().Native())
	}
	return nil
}

// languageRoot returns the highest page above the payload that is named after its jcr:language. Without
// one it goes by names, where in /ca/en the first is a country; without those it returns the site's root.
func languageRoot(job convert.Job) (string, error) {
	const siteDepth = 3 // "", content, the site
	names := strings.Split(job.Payload(), "/")
	var named string
	for depth := siteDepth; depth <= len(names); depth++ {
		path, tag := strings.Join(names[:depth], "/"), languageOf(names[depth-1])
		if tag == "" {
			continue
		}
		node, err := job.Node(path)
		if err != nil || node != nil && languageOf(node.Body().Props[xliff.LanguageProp].Text()) == tag {
			return path, err
		}
		if named == "" || named == content.Parent(path) {
			named = path
		}
	}
	return cmp.Or(named, strings.Join(names[:min(siteDepth, len(names))], "/")), nil
}

// copyRoot returns a language's page below parent. One that exists keeps its spelling, such as pt_BR or pt-br.
func copyRoot(job convert.Job, parent, name string) (string, error) {
	tag := languageOf(name)
	underscored := strings.ReplaceAll(tag, "-", "_")
	for _, spelling := range slices.Compact([]string{name, strings.ToLower(underscored), underscored, strings.ToLower(tag), tag}) {
		path := content.Join(parent, spelling)
		if node, err := job.Node(path); node != nil || err != nil {
			return path, err
		}
	}
	return content.Join(parent, name), nil
}

// addPages adds the pages that are missing from the language root down to path, titled like their originals.
func addPages(job convert.Job, from, to, path string) error {
	var missing []string
	for ; content.Within(path, to); path = content.Parent(path) {
		if node, err := job.Node(path); err != nil {
			return err
		} else if node == nil {
			missing = append(missing, path)
		}
	}
	for _, path := range slices.Backward(missing) {
		original, err := job.Node(from + path[len(to):])
		if err != nil {
			return err
		}
		job.AddTree(path, content.NewPage(content.Properties{content.TitleProp: content.String(original.Title())}))
	}
	return nil
}
