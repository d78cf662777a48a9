package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
)

// readers has the function that reads the files of each place.
var readers = map[string]func(name, source string) ([]item, error){
	api.ConfigUsers: readUsers, api.ConfigGroups: readGroups, api.ConfigGrants: readGrants, api.ConfigProtections: readProtections,
	api.ConfigModels: readModel, api.ConfigLaunchers: readLauncher, api.ConfigReminders: readReminder, api.ConfigTemplates: readTemplate,
}

// Parse reads files without looking at a workspace. Its error names every file that has a mistake.
// It also returns the names of the files that mean nothing.
func Parse(files api.ConfigFiles) (c *Config, unread []string, _ error) {
	size := 0
	for name, source := range files {
		size += len(name) + len(source)
	}
	if size > api.MaxConfigBytes {
		return nil, nil, fault.Invalid.New("the configuration is larger than %d MiB", api.MaxConfigBytes>>20)
	}
	c = newConfig()
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		place := api.ConfigPlaceOf(name)
		if place != "" {
			c.places[place] = true
		}
		switch extension := strings.ToLower(path.Ext(name)); {
		case strings.Contains("/"+name, "/.") || strings.HasSuffix(name, "/") || extension == ".md":
		case place == "" || place != api.ConfigTemplates && extension != ".yaml" && extension != ".yml":
			unread = append(unread, name)
		default:
			if err := c.readFile(place, name, files[name]); err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s: %w", name, err))
			}
		}
	}
	if len(mistakes) > 0 {
		return nil, nil, fault.Invalid.New("%v", errors.Join(mistakes...))
	}
	if len(c.places) == 0 {
		return nil, nil, fault.Invalid.New("there is no configuration here, which would be some of %s", strings.Join(api.ConfigPlaces, " "))
	}
	return c, unread, nil
}

func (c *Config) readFile(place, name, source string) error {
	items, err := readers[place](name, text.UnixLines(strings.TrimPrefix(source, "\ufeff")))
	if err != nil {
		return err
	}
	for _, read := range items {
		if other, taken := c.entries[read.id()]; taken && other.file != name {
			return fmt.Errorf("%s has the %s %s too", other.file, read.id().kind, read.id().name)
		}
		c.add(name, read)
	}
	return nil
}

func readModel(_, source string) ([]item, error) {
	parsed, err := model.Load([]byte(source))
	if err != nil {
		return nil, err
	}
	return []item{modelFile{document{itemID{modelKind, parsed.ID}, source}}}, nil
}

func readLauncher(_, source string) ([]item, error) {
	parsed, err := launcher.Parse([]byte(source))
	if err != nil {
		return nil, err
	}
	file, err := launcherFileOf(*parsed)
	return []item{file}, err
}

// readReminder finds only the id. The rest names models and people, so it is read once those are there.
func readReminder(_, source string) ([]item, error) {
	var rule struct {
		ID string `yaml:"id"`
	}
	if err := yaml.Unmarshal([]byte(source), &rule); err != nil {
		return nil, err
	}
	if strings.TrimSpace(rule.ID) == "" {
		return nil, errors.New("the rule has no `id`")
	}
	return []item{reminderFile{document{itemID{reminderKind, strings.TrimSpace(rule.ID)}, source}}}, nil
}

func readTemplate(name, source string) ([]item, error) {
	email, part, err := mail.ParseTemplateName(strings.TrimPrefix(name, api.ConfigTemplates))
	if err != nil || part == "" || source == "" {
		return nil, err
	}
	_, err = mail.Template{}.With(part, source)
	return []item{templateFileOf(email, part, source)}, err
}
