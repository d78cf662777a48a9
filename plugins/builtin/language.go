package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

type languageCopyArgs struct {
	Language string `arg:"language,required" help:"Such as fr or pt_br; several with commas between"`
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

// languages takes a list as people type one, or as JSON has it.
func (a languageCopyArgs) languages() (names []string) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(a.Language), func(r rune) bool { return strings.ContainsRune(`,; []"`, r) }) {
		if !slices.ContainsFunc(names, func(other string) bool { return languageOf(other) == languageOf(name) }) {
			names = append(names, name)
		}
	}
	return names
}

func (a languageCopyArgs) Validate() error {
	if len(a.languages()) == 0 {
		return errors.New("name a language, such as fr")
	}
	for _, name := range append(a.languages(), a.From) {
		if languageOf(strings.ToLower(name)) == "" {
			return fmt.Errorf("%.40q is not a language; write it like fr or pt_br", name)
		}
	}
	return nil
}

func languageCopy(ctx context.Context, sdkJob *sdk.Job, args languageCopyArgs) error {
	job := convert.Job{Job: sdkJob}
	original, err := job.PayloadNode()
	if err != nil {
		return err
	}
	if original.Body() == original || original.Type != content.PageType && !isFragment(original) {
		return sdk.Permanent(fmt.Errorf("only a page or a content fragment can be translated, and %s is a %s", job.Payload(), original.Type))
	}
	fragments, err := fragmentsOf(job, original)
	if err != nil {
		return err
	}
	var copies []string
	for _, name := range args.languages() {
		copier := copier{Job: job, ctx: ctx, args: args, language: name}
		for _, fragment := range fragments {
			if err := copier.copyIfNew(fragment); err != nil {
				return err
			}
		}
		path, err := copier.copy(job.Payload())
		if err != nil {
			return err
		}
		copies = append(copies, path)
	}
	if len(copies) == 1 {
		job.Comment("The copy is " + copies[0])
	} else {
		job.Comment("The copies are " + strings.Join(copies, ", "))
	}
	return nil
}

func isFragment(node *content.Node) bool {
	return node != nil && node.Type == content.AssetType && node.Find(content.ContentName+"/data") != nil
}

// fragmentsOf returns the content fragments that a page shows.
func fragmentsOf(job convert.Job, page *content.Node) (paths []string, err error) {
	paths, _ = reference.Targets(page, func(path string) bool {
		if err != nil || !content.Within(path, content.AssetRoot) || path == job.Payload() {
			return false
		}
		var node *content.Node
		node, err = job.Node(path)
		return isFragment(node)
	})
	return paths, err
}

// languageRoot returns the highest page above an original that is named after its jcr:language. Without
// one it goes by names, where in /ca/en the first is a country; without those it returns the folder of the site's pages.
func languageRoot(job convert.Job, original string) (string, error) {
	siteDepth := 3 // "", content, the site
	if content.Within(original, content.AssetRoot) {
		siteDepth++
	}
	names := strings.Split(original, "/")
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
	if named != "" {
		return named, nil
	}
	folder, err := generatorsFolder(job, original)
	return cmp.Or(folder, strings.Join(names[:min(siteDepth, max(3, len(names)-1), len(names))], "/")), err
}

// pageFolders are the folders to which Hugo and MkDocs confine a site's pages, with the settings that stand beside each.
var pageFolders = map[string][]string{
	"content": {"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml", "config.yaml", "config.yml", "config.json", "config/_default"},
	"docs":    {"mkdocs.yml", "mkdocs.yaml"},
}

// generatorsFolder returns the folder around a page outside which its site's generator would not find a copy, or "".
func generatorsFolder(job convert.Job, page string) (string, error) {
	for folder := page; content.Parent(folder) != "/"; folder = content.Parent(folder) {
		for _, settings := range pageFolders[content.Name(folder)] {
			if node, err := job.Node(content.Parent(folder) + "/" + settings); node != nil || err != nil {
				return folder, err
			}
		}
	}
	return "", nil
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
