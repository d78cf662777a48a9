package inbox

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
)

func (s *screen) copyXLIFF() ui.Action {
	refusal := func(task api.Task) string {
		if slices.ContainsFunc(task.Form, func(f api.Field) bool { return f.Type == api.XLIFFField }) {
			return ""
		}
		return "this task asks for no translation"
	}
	return s.OnRow(ui.Action{Keys: "X", Name: "copy XLIFF", Help: "Copy the text to translate, as XLIFF"}, refusal, func(task api.Task) {
		ui.Go(s.session, ui.Call(api.ExportXLIFF, api.NodeRequest{Path: task.Payload}), func(exported api.XLIFF, err error) {
			if err != nil {
				s.session.Fail(err)
				return
			}
			s.session.Copy(exported.Text)
			s.session.Success("Copied the XLIFF; translate it, press d and paste it")
		})
	})
}
