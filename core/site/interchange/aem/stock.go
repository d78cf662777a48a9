package aem

import (
	"slices"
	"strings"
)

// Handlers that are more than another name for one of our steps.
const (
	gotoHandler        = "com.adobe.granite.workflow.core.process.GotoProcess"
	setVariableHandler = "com.adobe.granite.workflow.core.process.SetVariableProcess"
	projectTaskHandler = "com.adobe.cq.projects.impl.workflow.ProjectTaskWorkflowProcess"
	pageExtractHandler = "com.day.cq.dam.indd.process.INDDPageExtractProcess"
	wordExtractor      = "com.day.cq.dam.word.extraction.WordExtractionHandler"
	noopScript         = "/libs/workflow/scripts/noop.ecma"
	deleteScript       = "/libs/workflow/scripts/delete.ecma"
	falseScript        = "/libs/workflow/scripts/rule-false.ecma"
	initiatorScript    = "/libs/workflow/scripts/initiator-participant-chooser.ecma"
)

const noop = "noop"

// counterpart is our step for one of Adobe's handlers, or else why none is needed.
type counterpart struct{ step, needless string }

var (
	bookkeeping = counterpart{needless: "only keeps AEM's own records of an asset"}
	pdfPreview  = counterpart{needless: "handles a PDF's preview, which dam-renditions draws itself"}
	video       = counterpart{needless: "makes renditions of a video, which wftui does not"}
	inDesign    = counterpart{needless: "has an InDesign server take a document apart"}
	imageMagick = counterpart{needless: "has ImageMagick make thumbnails, and wftui runs no outside program"}
)

// stock maps Adobe's handlers to our steps. None of them runs an outside program.
var stock = map[string]counterpart{
	noopScript:   {step: noop},
	deleteScript: {step: "delete"},
	"com.adobe.granite.workflow.core.process.NoOperationProcess": {step: noop},
	"com.day.cq.workflow.impl.process.NoOperationProcess":        {step: noop},

	"com.day.cq.wcm.workflow.process.ActivatePageProcess":   {step: "activate"},
	"com.day.cq.wcm.workflow.process.DeactivatePageProcess": {step: "deactivate"},
	"com.day.cq.wcm.workflow.process.CreateVersionProcess":  {step: "version"},
	"com.day.cq.wcm.workflow.process.DeletePageProcess":     {step: "delete"},

	"com.day.cq.dam.core.process.MetadataProcessorProcess":     {step: "dam-metadata"},
	"com.day.cq.dam.core.process.ExtractMetadataProcess":       {step: "dam-metadata"},
	"com.day.cq.dam.core.process.ThumbnailProcess":             {step: "dam-renditions"},
	"com.day.cq.dam.core.impl.process.ThumbnailProcess":        {step: "dam-renditions"},
	"com.day.cq.dam.core.process.CreateThumbnailProcess":       {step: "dam-renditions"},
	"com.day.cq.dam.core.process.CreateWebEnabledImageProcess": {step: "dam-renditions"},
	"com.day.cq.dam.core.process.CreateSubAssetsProcess":       {step: "dam-subassets"},
	"com.day.cq.dam.core.process.XMPWritebackProcess":          {step: "dam-writeback"},
	"com.day.cq.dam.word.process.ExtractPlainProcess":          {step: "dam-text"},
	wordExtractor: {step: "dam-word-to-page"},

	"com.day.cq.dam.word.process.ExtractImagesProcess":                              {needless: "extracts images, which dam-word-to-page does itself"},
	"com.day.cq.dam.core.process.CreatePdfPreviewProcess":                           pdfPreview,
	"com.day.cq.dam.core.process.DeleteImagePreviewProcess":                         pdfPreview,
	"com.day.cq.dam.core.process.GateKeeperProcess":                                 bookkeeping,
	"com.day.cq.dam.core.process.AssetSetLastModifiedProcess":                       bookkeeping,
	"com.day.cq.dam.core.impl.process.DamUpdateAssetWorkflowCompletedProcess":       bookkeeping,
	"com.day.cq.dam.core.impl.process.DamMetadataWritebackWorkflowCompletedProcess": bookkeeping,

	"com.day.cq.dam.video.FFMpegThumbnailProcess":         video,
	"com.day.cq.dam.video.FFMpegTranscodeProcess":         video,
	"com.day.cq.dam.indd.process.INDDMediaExtractProcess": inDesign,
	pageExtractHandler: inDesign,
	"com.adobe.cq.dam.dm.process.workflow.DMImageProcess":                         {needless: "makes an image's rendition for Dynamic Media"},
	"com.day.cq.dam.pim.impl.sourcing.upload.process.ProductAssetsUploadProcess":  {needless: "links an asset to AEM's product catalogue"},
	"com.day.cq.dam.core.impl.process.SendTransientWorkflowCompletedEmailProcess": {needless: "mails word that an asset has been processed"},
}

// counterpartOf takes a command line for needless only if it just converts images. Any other could be a check.
func counterpartOf(e *element) (_ counterpart, isStock bool) {
	commands := values(e.meta, "COMMANDS")
	isOther := func(command string) bool { return !strings.HasPrefix(command, "convert ") }
	if isAdobes(e.calls, "CommandLineProcess") && len(commands) > 0 && !slices.ContainsFunc(commands, isOther) {
		return imageMagick, true
	}
	ours, isStock := stock[stockName(e)]
	return ours, isStock
}

// UpdateAsset is the model that processes each new asset, in AEM and here.
const UpdateAsset = "dam/update_asset"

// completeAssetProcessing adds what AEM does to an asset outside its workflow, such as indexing its text and
// applying its folder's profile. Here the built-in model does that, and this one is about to replace it.
func (c *converter) completeAssetProcessing() {
	has := func(handler string) bool {
		return slices.ContainsFunc(c.file.Steps, func(s *step) bool { return s.Process == handler })
	}
	if !has("dam-metadata") {
		return // a team's own pipeline
	}
	c.file.Steps = slices.Insert(c.file.Steps, 0, &step{Title: "Forget the earlier original", Process: "dam-reset"})
	for _, s := range []*step{
		{Title: "Sub-assets", Process: "dam-subassets"},
		{Title: "Full text", Process: "dam-text"},
		{Title: "Find the profile's steps", Process: "dam-profile-steps"},
		{Title: "Run the profile's steps", Process: "call-steps", Args: map[string]any{"steps": "${vars.profileSteps}"}},
		{Title: "Start the profile's workflow", Process: "dam-profile-workflow"},
	} {
		if !has(s.Process) {
			c.file.Steps = append(c.file.Steps, s)
		}
	}
}

// stockName is the one name of a handler that AEM knows by several.
func stockName(e *element) string {
	switch {
	case e.calls == pageExtractHandler && e.get("extractionHandler") == wordExtractor:
		return wordExtractor
	case strings.HasPrefix(e.calls, "/etc/"):
		return "/libs" + strings.TrimPrefix(e.calls, "/etc")
	}
	return e.calls
}

// isAdobes reports whether a handler is Adobe's class of that name, which has moved between packages.
func isAdobes(handler, class string) bool {
	return strings.HasSuffix(handler, "."+class) && (strings.HasPrefix(handler, "com.day.cq.") || strings.HasPrefix(handler, "com.adobe.granite."))
}
