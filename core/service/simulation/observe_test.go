package simulation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
)

// observation is what the product shows when it is at rest.
type observation struct {
	live      site
	public    string                  // the text of all the files in the publish folder
	instances map[string]api.Instance // the open ones, by their request's name; a child's has its model appended
	tasks     map[string]api.Task     // by their request's name and step
}

// String leaves out all that may differ between runners and stores, such as ids.
func (o observation) String() string {
	var open []string
	for _, name := range sortedKeys(o.instances) {
		open = append(open, fmt.Sprint(name, " ", o.instances[name].State, " ", o.instances[name].Failure != nil))
	}
	return fmt.Sprintf("live: %v\nopen: %q\ntasks: %v", o.live, open, sortedKeys(o.tasks))
}

func (s *sim) observe() {
	o := observation{live: site{}, instances: map[string]api.Instance{}, tasks: map[string]api.Task{}}
	s.readPublishFolder(&o)
	for _, instance := range slices.Backward(ask(s, api.ListInstances, api.ListInstancesRequest{}).Items) {
		if isLaunch(instance.Payload) {
			continue
		}
		r := s.requestOf(instance)
		if r.inBulk && !r.waits() {
			continue // only one of the runners has instances
		}
		name := r.name
		if instance.Parent == "" {
			s.follow(r, instance)
		} else {
			name += "/" + instance.Model
		}
		// A child that an administrator resumes publishes while its parent is still suspended.
		if instance.State == api.Completed && r.completed == 0 && !r.deferred && instance.Model != "child-review" {
			r.completed = s.tick
		}
		if instance.Ended == nil {
			o.instances[name] = instance
		}
	}
	var opened []api.Task
	for _, task := range ask(s, api.Inbox, api.InboxRequest{All: true}).Items {
		if isLaunch(task.Payload) {
			continue
		}
		r := s.byInstance[task.Instance]
		o.tasks[r.name+"/"+task.Step] = task
		if s.tasks[task.ID] == nil {
			s.tasks[task.ID] = &taskMemory{since: s.tick, looks: map[string]look{}}
			opened = append(opened, task)
		}
	}
	s.before, s.now = s.now, o
	s.followOnTimes()
	for _, task := range opened {
		s.w.Must(s.show(task, admin))
		s.tasks[task.ID].opened = s.tasks[task.ID].looks[admin]
	}
}

func (s *sim) readPublishFolder(o *observation) {
	var public strings.Builder
	err := filepath.WalkDir(s.w.PublishDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		public.Write(body)
		place, isJSON := strings.CutSuffix(filepath.ToSlash(strings.TrimPrefix(file, s.w.PublishDir)), ".json")
		switch {
		case !isJSON:
			o.live[place] = parseAsset(string(body))
		case within(place, siteRoot):
			return o.live.addJSON(place, body)
		}
		return nil
	})
	if !errors.Is(err, fs.ErrNotExist) {
		s.w.Must(err)
	}
	o.public = public.String()
}

func assetBytes(v version) string { return v.name() + " " + v[bytesField] }

func parseAsset(bytes string) version {
	name, text, _ := strings.Cut(bytes, " ")
	return version{nameField: name, bytesField: text}
}

// addJSON adds what people wrote into the pages of a tree in Sling JSON.
func (s site) addJSON(root string, encoded []byte) error {
	var tree map[string]any
	if err := json.Unmarshal(encoded, &tree); err != nil {
		return fmt.Errorf("%s: %w", root, err)
	}
	s.addNode(root, tree)
	return nil
}

func (s site) addNode(at string, node map[string]any) {
	for name, value := range node {
		place := path.Join(at, name)
		if child, isNode := value.(map[string]any); isNode {
			s.addNode(place, child)
			continue
		}
		for _, field := range []string{nameField, textField, partField, childField, imageField, legalField, onField, offField} {
			if page, found := strings.CutSuffix(place, "/"+field); found {
				if s[page] == nil {
					s[page] = version{}
				}
				s[page][field] = fmt.Sprint(value)
			}
		}
	}
}
