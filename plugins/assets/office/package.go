// Package office reads the properties, text and images of DOCX and PPTX files.
package office

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/assets/media"
)

// Limits on what is unpacked of one file.
const (
	MaxXMLBytes   = 256 << 20
	MaxImageBytes = 2 << 30
)

// Package is an open file: a zip of parts that refer to each other.
type Package struct {
	file                 media.File
	parts                map[string]*zip.File // by their names in lower case
	main                 string               // the document or the presentation
	top                  relations
	xmlBytes, imageBytes uint64
}

// Open reads a file's directory.
func Open(file media.File) (*Package, error) {
	archive, err := zip.NewReader(file, file.Size)
	if err != nil {
		return nil, file.Damaged(fmt.Errorf("%w; a file with a password cannot be read", err))
	}
	p := &Package{file: file, parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		p.parts[strings.ToLower(part.Name)] = part
	}
	if p.top, err = p.relationsOf(""); err != nil {
		return nil, err
	}
	for _, p.main = range p.top.ofKind("officeDocument") {
		return p, nil
	}
	return nil, file.Damaged(errors.New("it names no main part"))
}

// open counts a part against a limit. Its stated size can be trusted: package zip refuses more.
func (p *Package) open(name string, used *uint64, limit uint64, what string) (io.ReadCloser, error) {
	part := p.parts[strings.ToLower(name)]
	if part == nil {
		return nil, p.file.Damaged(fmt.Errorf("its part %.200q is missing", name))
	}
	if *used += min(part.UncompressedSize64, limit+1); *used > limit {
		return nil, fmt.Errorf("the %s file unpacks to more than %d MiB of %s", p.file.Type, limit>>20, what)
	}
	stream, err := part.Open()
	if err != nil {
		return nil, p.file.Damaged(err)
	}
	return stream, nil
}

// OpenImage streams a part that a Paragraph names.
func (p *Package) OpenImage(name string) (io.ReadCloser, error) {
	return p.open(name, &p.imageBytes, MaxImageBytes, "images")
}

func (p *Package) readXML(name string, read func(*xml.Decoder) error) error {
	stream, err := p.open(name, &p.xmlBytes, MaxXMLBytes, "XML")
	if err != nil {
		return err
	}
	defer stream.Close()
	decoder := xml.NewDecoder(text.Decode(stream))
	// The format allows only UTF-8 and UTF-16, which has been decoded already.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := read(xml.NewTokenDecoder(&shallow{decoder: decoder})); err != nil {
		return p.file.Damaged(fmt.Errorf("%.200s: %w", name, err))
	}
	return nil
}

func (p *Package) decode(name string, into any) error {
	return p.readXML(name, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}

// relations are one part's references to others.
type relations struct {
	byID   map[string]string
	byKind map[string][]string // by the last name of the relationship's type
	links  map[string]string   // addresses, by id
}

func (r relations) ofKind(kinds ...string) (parts []string) {
	for _, kind := range kinds {
		parts = append(parts, r.byKind[kind]...)
	}
	return parts
}

// relationsOf leaves out references to anything outside the file, apart from links.
func (p *Package) relationsOf(part string) (relations, error) {
	found := relations{map[string]string{}, map[string][]string{}, map[string]string{}}
	folder, name := path.Split(part)
	name = folder + "_rels/" + name + ".rels"
	if p.parts[strings.ToLower(name)] == nil {
		return found, nil
	}
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	err := p.decode(name, &list)
	for _, r := range list.Relationship {
		if path.Base(r.Type) == "hyperlink" {
			found.links[r.ID] = r.Target
			continue
		}
		target, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		if kind := path.Base(r.Type); p.parts[strings.ToLower(target)] != nil {
			found.byID[r.ID], found.byKind[kind] = target, append(found.byKind[kind], target)
		}
	}
	return found, err
}

// Properties returns the standard properties by their names without a prefix, such as title and
// Pages, and those that the author added.
func (p *Package) Properties() (standard, custom map[string]string, err error) {
	standard, custom = map[string]string{}, map[string]string{}
	for _, part := range p.top.ofKind("core-properties", "extended-properties", "custom-properties") {
		var list struct {
			Properties []struct {
				XMLName xml.Name
				Text    string `xml:",chardata"`
				Name    string `xml:"name,attr"`
				Value   string `xml:",any"`
			} `xml:",any"`
		}
		if err := p.decode(part, &list); err != nil {
			return nil, nil, err
		}
		for _, property := range list.Properties {
			if property.Name != "" {
				custom[property.Name] = property.Value
			} else {
				standard[property.XMLName.Local] = property.Text
			}
		}
	}
	return standard, custom, nil
}
