package interchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// slingFile is Sling JSON in UTF-8. One pass finds where each document's own members lie, so that the
// documents can then be parsed apart, whatever the order of their keys.
type slingFile struct {
	*file
	bytes     *io.SectionReader
	documents int
}

// jsonOutline is one document of a slingFile.
type jsonOutline struct {
	name     string
	spans    []span // each is a run of its properties and its jcr:content
	order    []string
	children []*jsonOutline
}

type span struct{ start, end int64 }

func openSlingJSON(source io.ReaderAt, f *file, o Options) (*Upload, error) {
	if o.To == "" {
		return nil, needsTarget(o.Name, "is Sling JSON")
	}
	s := &slingFile{file: f, bytes: io.NewSectionReader(source, 0, f.size)}
	if err := s.decode(); err != nil {
		return nil, err
	}
	// A property and a child may share a name, so the parser checks for duplicates itself.
	decoder, root := jsontext.NewDecoder(io.NewSectionReader(s.bytes, 0, s.bytes.Size()), jsontext.AllowDuplicateNames(true)), &jsonOutline{}
	err := s.outline(decoder, root, o.To)
	if err == nil {
		if _, end := decoder.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more after the closing brace")
		}
	}
	if err != nil {
		return nil, s.locate(err, decoder, 0)
	}
	return &Upload{Format: SlingJSON, Path: o.To, scope: o.To, first: func(Tree) part { return s.part(o.To, root, true) }}, nil
}

// decode drops a byte order mark. Only UTF-16, which is rare, has to be held in memory.
func (s *slingFile) decode() error {
	mark := make([]byte, len("\ufeff"))
	_, _ = s.bytes.ReadAt(mark, 0) // a file that cannot be read fails again later
	switch {
	case string(mark) == "\ufeff":
		s.bytes = io.NewSectionReader(s.bytes, int64(len(mark)), s.size-int64(len(mark)))
	case mark[0] < 0xfe:
	case s.size > maxTextBytes:
		return s.invalid(fmt.Errorf("JSON in UTF-16 may have %d MiB at most; save it as UTF-8", maxTextBytes>>20))
	default:
		decoded, err := io.ReadAll(text.Decode(s.bytes))
		s.bytes = io.NewSectionReader(bytes.NewReader(decoded), 0, int64(len(decoded)))
		return err
	}
	return nil
}

func (s *slingFile) outline(decoder *jsontext.Decoder, into *jsonOutline, path string) error {
	if s.documents++; s.documents > maxEntries {
		return fmt.Errorf("more than %d pages, assets and folders in one import; split it up", maxEntries)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	_, inner := content.Split(path)
	taken := map[string]bool{}
	for {
		start := decoder.InputOffset()
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return err
		}
		key := token.String()
		isChild := decoder.PeekKind() == jsontext.KindBeginObject && inner == ""
		if isChild && taken[key] {
			return fmt.Errorf("the node %.80q occurs twice", key)
		} else if isChild {
			taken[key], into.order = true, append(into.order, key)
		}
		if isChild && key != content.ContentName {
			err = s.outlineChild(decoder, into, path, key)
		} else if err = decoder.SkipValue(); err == nil {
			into.own(span{start, decoder.InputOffset()})
		}
		if err != nil {
			return err
		}
	}
}

func (s *slingFile) outlineChild(decoder *jsontext.Decoder, parent *jsonOutline, parentPath, name string) error {
	path, err := childPath(parentPath, name)
	if err != nil {
		return err
	}
	child := &jsonOutline{name: name}
	parent.children = append(parent.children, child)
	return s.outline(decoder, child, path)
}

func (o *jsonOutline) own(member span) {
	if last := len(o.spans) - 1; last >= 0 && o.spans[last].end == member.start {
		o.spans[last].end = member.end
	} else {
		o.spans = append(o.spans, member)
	}
}

// part gives each span to the document as a file.
func (s *slingFile) part(path string, outline *jsonOutline, isRoot bool) part {
	p := part{isBranch: len(outline.children) > 0, context: fmt.Sprint(hashOfNames(outline.order...), path)}
	p.path, _ = content.Split(path)
	for _, own := range outline.spans {
		p.files = append(p.files, &file{name: s.name, size: own.end - own.start, source: func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(s.bytes, own.start, own.end-own.start)), nil
		}})
	}
	p.read = func() (*document, error) { return s.readDocument(path, outline, p.files, isRoot) }
	p.below = func(*document) (parts []part) {
		for _, child := range outline.children {
			parts = append(parts, s.part(content.Join(path, child.name), child, false))
		}
		return parts
	}
	return p
}
