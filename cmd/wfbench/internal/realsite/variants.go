package realsite

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// LongPath is the node below which WriteLong puts its pages.
const LongPath = "/content/long"

var (
	richText = regexp.MustCompile(`\stext="([^"]+)"`)
	htmlTag  = regexp.MustCompile(`<[^>]*>`)
)

// WriteMarkdown fills dir with so many Markdown files, which have the texts of the samples.
func WriteMarkdown(dir string, samples []string, count int) error {
	bodies := make([]string, len(samples))
	for i, sample := range samples {
		for _, match := range richText.FindAllStringSubmatch(sample, -1) {
			bodies[i] += htmlTag.ReplaceAllString(html.UnescapeString(match[1]), "") + "\n\n"
		}
	}
	for i := range count {
		folder := filepath.Join(dir, fmt.Sprint("s", i/pagesPerFolder))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		page := fmt.Sprintf("---\ntitle: Page %d\n---\n\n%s", i, bodies[i%len(bodies)])
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("p%d.md", i)), []byte(page), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// WriteLong fills dir with so many pages of at least some bytes, each made of the content of several samples.
func WriteLong(dir string, samples []string, count, bytes int) error {
	next := 0
	for i := range count {
		var parts strings.Builder
		for ; parts.Len() < bytes; next++ {
			sample := samples[next%len(samples)]
			from, to := strings.Index(sample, "<jcr:content"), strings.LastIndex(sample, "</jcr:content>")
			if from < 0 || to < 0 {
				return fmt.Errorf("sample %d has no components", next%len(samples))
			}
			fmt.Fprintf(&parts, "<part%d%s</part%[1]d>\n", next, sample[from+len("<jcr:content"):to])
		}
		page := fmt.Sprintf(pageOpening, fmt.Sprint("Long ", i)) + parts.String() + "</root></jcr:content></jcr:root>"
		if err := writeNode(filepath.Join(dir, "jcr_root", LongPath, fmt.Sprint("p", i)), page); err != nil {
			return err
		}
	}
	return nil
}
