// Package realsite writes a FileVault folder of as many full-sized pages as a trial needs.
package realsite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Path is the node below which the pages are.
const Path = "/content/big"

const (
	nodeFile       = ".content.xml"
	pagesPerFolder = 100
	folderXML      = `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="sling:Folder"/>`
)

// childPage matches the empty element by which a page records the position of a page below it.
var childPage = regexp.MustCompile(`\n    <[\w-]+/>`)

// Samples returns the XML of each page with components in a FileVault folder, without its child pages.
func Samples(folder string) (pages []string, err error) {
	err = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != nodeFile {
			return err
		}
		bytes, err := os.ReadFile(name)
		if xml := string(bytes); strings.Contains(xml, `"cq:Page"`) && strings.Contains(xml, "\n        <") {
			pages = append(pages, childPage.ReplaceAllString(xml, ""))
		}
		return err
	})
	if err == nil && len(pages) == 0 {
		return nil, fmt.Errorf("%s holds no %s of a page with components", folder, nodeFile)
	}
	return pages, err
}

// Write fills dir with so many copies of the samples, each with a title of its own.
func Write(dir string, samples []string, count int) error {
	for i := range count {
		folder := filepath.Join(dir, "jcr_root", Path, fmt.Sprint("s", i/pagesPerFolder))
		if i%pagesPerFolder == 0 {
			if err := writeNode(folder, folderXML); err != nil {
				return err
			}
		}
		page := strings.Replace(samples[i%len(samples)], `jcr:title="`, fmt.Sprintf(`jcr:title="n%d `, i), 1)
		if err := writeNode(filepath.Join(folder, fmt.Sprint("p", i)), page); err != nil {
			return err
		}
	}
	return nil
}

func writeNode(folder, xml string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, nodeFile), []byte(xml), 0o600)
}
