package simulation

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// There are few addresses, so that pages, requests and schedules keep meeting on them.
var (
	pageAddresses  = []string{siteRoot + "/a", siteRoot + "/b", siteRoot + "/c", siteRoot + "/a/x", siteRoot + "/b/x"}
	assetAddresses = []string{assetRoot + "/p.txt", assetRoot + "/q.txt"}
)

// vacant returns the addresses at which something could be added.
func (s *sim) vacant(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		parent := path.Dir(address)
		return s.content[address] != nil || parent != siteRoot && parent != assetRoot && s.content[parent] == nil
	})
}

// wrote tells the oracle of a write that the product has no reason to refuse.
func (s *sim) wrote(user, path string, v version, err error) error {
	s.w.Must(err)
	s.content[path] = v
	for field, value := range v {
		if field != imageField && s.writer[value] == "" {
			s.writer[value] = user
		}
	}
	return nil
}

func (s *sim) addPage(c *choices) error {
	user, page, name := c.oneOf(writers...), c.oneOf(s.vacant(pageAddresses)...), c.unique("page")
	err := send(s, user, api.AddNode, api.AddRequest{Path: page, Type: "cq:Page", Properties: data.Map{"jcr:title": data.Text(name)}})
	return s.wrote(user, page, version{nameField: name}, err)
}

func (s *sim) uploadAsset(c *choices) error {
	user, asset, text := c.oneOf(writers...), c.oneOf(assetAddresses...), c.unique("file")
	v := version{nameField: text, bytesField: text}
	if s.content[asset] != nil {
		v = s.content[asset].with(bytesField, text)
	}
	_, err := api.Import.Upload(s.ctx, s.client(user), api.ImportRequest{Name: path.Base(asset), To: asset}, strings.NewReader(assetBytes(v)))
	return s.wrote(user, asset, v, err)
}

func (s *sim) editPage(c *choices) error {
	user, page := c.oneOf(writers...), c.oneOf(s.content.below(siteRoot)...)
	field := c.oneOf(textField, textField, partField, childField, imageField, imageField, legalField, textField, partField, childField, legalField, onField, offField)
	old := s.content[page]
	node, property := path.Join(page, path.Dir(field)), path.Base(field)
	isOwnNode := path.Dir(field) != "jcr:content"
	if isOwnNode && old[field] != "" && c.oneOf("set", "set", "remove") == "remove" {
		if err := send(s, user, api.RemoveNode, api.RemoveRequest{Path: node}); err != nil {
			return err
		}
		return s.wrote(user, page, old.with(field, ""), nil)
	}
	var value string
	switch field {
	case imageField:
		value = c.oneOf(assetAddresses...)
	case onField:
		value = s.w.Clock.Now().Add(duration("110m")).Format(time.RFC3339)
	case offField:
		value = s.w.Clock.Now().Add(duration(c.oneOf("150m", "390m"))).Format(time.RFC3339)
	default:
		value = c.unique("text")
	}
	properties := data.Map{property: data.Text(value)}
	if isOwnNode && old[field] == "" {
		return s.wrote(user, page, old.with(field, value), send(s, user, api.AddNode, api.AddRequest{Path: node, Properties: properties}))
	}
	return s.wrote(user, page, old.with(field, value), send(s, user, api.SetProperties, api.SetRequest{Path: node, Properties: properties}))
}

func (s *sim) move(c *choices) error {
	user, from, addresses := c.oneOf(writers...), c.oneOf(sortedKeys(s.content)...), pageAddresses
	if within(from, assetRoot) {
		addresses = assetAddresses
	}
	to := c.oneOf(s.vacant(addresses)...)
	if err := send(s, user, api.MoveNode, api.MoveRequest{Path: from, To: to}); err != nil {
		return err
	}
	for _, old := range s.content.below(from) {
		name, address := s.content[old].name(), to+strings.TrimPrefix(old, from)
		if s.now.live[old].name() == name {
			s.moved[name] = move{by: user, from: old, to: address, tick: s.tick}
		}
		s.content[address] = s.content[old]
		delete(s.content, old)
	}
	return nil
}

func (s *sim) remove(c *choices) error {
	user, root := c.oneOf(writers...), c.oneOf(sortedKeys(s.content)...)
	if err := send(s, user, api.RemoveNode, api.RemoveRequest{Path: root}); err != nil {
		return err
	}
	s.content.remove(root)
	return nil
}

// importPage adds a page from Sling JSON, or replaces one's jcr:content.
func (s *sim) importPage(c *choices) error {
	user, page := c.oneOf(writers...), c.oneOf(append(s.content.below(siteRoot), s.vacant(pageAddresses)...)...)
	text := c.unique("text")
	v := version{nameField: text, textField: text}
	if old := s.content[page]; old != nil {
		v = v.with(nameField, old.name()).with(childField, old[childField])
	}
	const format = `{"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "jcr:title": %q, "text": %q}}`
	file := strings.NewReader(fmt.Sprintf(format, v.name(), text))
	_, err := api.Import.Upload(s.ctx, s.client(user), api.ImportRequest{Name: "page.json", To: page}, file)
	return s.wrote(user, page, v, err)
}

// search looks for a value that was written at some time, by property or in the full text.
func (s *sim) search(c *choices) error {
	values := slices.DeleteFunc(sortedKeys(s.writer), func(value string) bool { return !strings.HasPrefix(value, "text") })
	value, how := c.oneOf(values...), c.oneOf("property", "fulltext")
	statement := "path=" + siteRoot + "&property=text&property.value=" + value
	fields := []string{textField, partField, childField}
	if how == "fulltext" {
		statement = "path=" + siteRoot + "&type=cq:Page&fulltext=" + value
		fields = []string{nameField, textField, partField, legalField}
	}
	var want []string
	for page, v := range s.content {
		for _, field := range fields {
			switch {
			case v[field] != value:
			case how == "fulltext":
				want = append(want, page)
			default:
				want = append(want, path.Join(page, path.Dir(field)))
			}
		}
	}
	got := ask(s, api.FindNodes, api.FindRequest{Query: api.Query{Statement: statement}, Limit: api.MaxPageSize}).Paths
	if want = slices.Compact(want); !slices.Equal(got, want) { // a value is in one page at most
		s.failf("%s finds %v, want %v", statement, got, want)
	}
	return nil
}
