package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (in *view) exportXLIFF(request api.NodeRequest) (api.XLIFF, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return api.XLIFF{}, err
	}
	source, err := engine.Untranslated(in.r, payload)
	if err != nil {
		return api.XLIFF{}, err
	}
	text, err := xliff.ExportDraft(payload.Path, source, payload.Root)
	return api.XLIFF{Path: payload.Path, Text: text}, err
}
