// Package pdf reads PDF files with PDFium, which runs as WebAssembly and can reach no files.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/wftui/wftui/plugins/assets/media"
)

// MaxPages bounds a document.
const MaxPages = 2000

// ErrUnavailable marks a failure that is not the file's.
var ErrUnavailable = errors.New("the PDF reader could not start")

// Document is an open PDF. Pages count from 0.
type Document struct {
	Pages int

	file    media.File
	sandbox pdfium.Pdfium
	ref     references.FPDF_DOCUMENT
}

// Open reads a PDF in a sandbox of its own, which Close frees.
func Open(ctx context.Context, file media.File) (*Document, error) {
	d := &Document{file: file}
	pool, err := sandboxes()
	if err == nil {
		d.sandbox, err = pool.GetInstanceWithContext(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if err := d.load(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Document) load() error {
	opened, err := d.sandbox.OpenDocument(&requests.OpenDocument{FileReader: d.file.Reader(), FileReaderSize: d.file.Size})
	if errors.Is(err, pdferrors.ErrPassword) {
		return errors.New("the PDF needs a password; upload a copy without one")
	} else if err != nil {
		return d.file.Damaged(err)
	}
	d.ref = opened.Document
	count, err := d.sandbox.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.ref})
	if err != nil {
		return d.file.Damaged(err)
	}
	if d.Pages = count.PageCount; d.Pages > MaxPages {
		return fmt.Errorf("the PDF has %d pages; the limit is %d", d.Pages, MaxPages)
	}
	return nil
}

// Close frees the sandbox.
func (d *Document) Close() error { return d.sandbox.Close() }

func (d *Document) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: index}}
}

func (d *Document) damaged(page int, cause error) error {
	return d.file.Damaged(fmt.Errorf("page %d: %w", page+1, cause))
}

// Text returns a page's text.
func (d *Document) Text(page int) (string, error) {
	found, err := d.sandbox.GetPageText(&requests.GetPageText{Page: d.page(page)})
	if err != nil {
		return "", d.damaged(page, err)
	}
	return found.Text, nil
}

// Draw returns a page on white paper, as large as fits the box.
func (d *Document) Draw(page int, box image.Point) (*image.RGBA, error) {
	drawn, err := d.sandbox.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: d.page(page), Width: box.X, Height: box.Y, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return nil, d.damaged(page, err)
	}
	defer drawn.Cleanup()
	ink := drawn.Result.RenderedImage
	if rgba, ok := ink.(*image.RGBA); ok && drawn.Result.HasTransparency { // PDFium does not premultiply
		ink = &image.NRGBA{Pix: rgba.Pix, Stride: rgba.Stride, Rect: rgba.Rect}
	}
	paper := image.NewRGBA(ink.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, ink, image.Point{}, draw.Over)
	return paper, nil
}

// Extract writes a page as a PDF of its own.
func (d *Document) Extract(page int, to io.Writer) error {
	single, err := d.sandbox.FPDF_CreateNewDocument(&requests.FPDF_CreateNewDocument{})
	if err != nil {
		return err
	}
	_, err = d.sandbox.FPDF_ImportPagesByIndex(&requests.FPDF_ImportPagesByIndex{Source: d.ref, Destination: single.Document, PageIndices: []int{page}})
	if err == nil {
		_, err = d.sandbox.FPDF_SaveAsCopy(&requests.FPDF_SaveAsCopy{Document: single.Document, FileWriter: to})
	}
	_, unclosed := d.sandbox.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: single.Document})
	if err := errors.Join(err, unclosed); err != nil {
		return d.damaged(page, err)
	}
	return nil
}

// Info returns the standard entries of the document's properties, such as Title, and its Version.
func (d *Document) Info() map[string]string {
	info := map[string]string{}
	// This fails for a document without the /Info dictionary, which is optional.
	if found, err := d.sandbox.GetMetaData(&requests.GetMetaData{Document: d.ref}); err == nil {
		for _, tag := range found.Tags {
			info[tag.Tag] = tag.Value
		}
	}
	if version, err := d.sandbox.FPDF_GetFileVersion(&requests.FPDF_GetFileVersion{Document: d.ref}); err == nil {
		info["Version"] = fmt.Sprintf("%d.%d", version.FileVersion/10, version.FileVersion%10)
	}
	return info
}
