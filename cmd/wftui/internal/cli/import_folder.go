package cli

import (
	"archive/zip"
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
)

// importFolder first uploads only the names and sums of the files, and then the files that the import
// turns out to need. So an unchanged file is read once and never sent, and a secret that is left out stays here.
func (s *session) importFolder(name string, request api.ImportRequest, watched absences) (api.ImportResult, error) {
	absolute, err := s.env.Files.Abs(name)
	if err != nil {
		return api.ImportResult{}, err
	}
	folder, err := s.env.Files.OpenFolder(name)
	if err != nil {
		return api.ImportResult{}, err
	}
	defer folder.Close()
	scan, err := scanFolder(folder, nil, sumOfFile)
	if err != nil {
		return api.ImportResult{}, fmt.Errorf("reading the folder %s: %w", name, err)
	}
	if err := watched.note(scan, time.Now()); err != nil {
		return api.ImportResult{}, err
	}
	request.Name = absolute + "/"
	for wanted := map[string]bool{}; ; { // a file that has been read can call for others
		result, err := s.uploadFolder(scan, wanted, request)
		before := len(wanted)
		for _, missing := range result.Missing {
			wanted[missing] = true
		}
		switch {
		case err != nil || len(result.Missing) == 0:
			for _, other := range scan.others {
				result.Warnings = append(result.Warnings, other+": skipped, since it is neither a file nor a link to a file inside the folder")
			}
			return result, err
		case len(wanted) == before:
			return result, fmt.Errorf("the import asks for %s, which is not in the folder %s", result.Missing[0], name)
		}
	}
}

// uploadFolder zips a folder while it is uploaded, so that no copy is kept here.
func (s *session) uploadFolder(scan *folderScan, wanted map[string]bool, request api.ImportRequest) (api.ImportResult, error) {
	upload, archive := io.Pipe()
	zipped := make(chan error)
	go func() {
		err := zipFolder(scan, wanted, archive)
		archive.CloseWithError(err)
		zipped <- err
	}()
	result, err := api.Import.Upload(s.ctx, s, request, upload)
	upload.Close()
	if err := <-zipped; err != nil && !errors.Is(err, io.ErrClosedPipe) {
		return api.ImportResult{}, fmt.Errorf("reading the folder %s: %w", request.Name, err)
	}
	return result, err
}

// zipFolder writes a zip without compression, in which the files that are not wanted are omitted.
func zipFolder(scan *folderScan, wanted map[string]bool, into io.Writer) error {
	buffered := bufio.NewWriterSize(into, 1<<20)
	archive := zip.NewWriter(buffered)
	for _, file := range scan.files {
		var err error
		header := &zip.FileHeader{Name: file.name, Method: zip.Store}
		tellsItsFormat := path.Ext(file.name) == ".xml" && path.Base(file.name) != ".content.xml"
		switch {
		case strings.HasSuffix(file.name, "/"):
			_, err = archive.CreateHeader(header)
		case tellsItsFormat || wanted[strings.ReplaceAll(file.name, `\`, "/")]: // in a zip, both separate names
			err = scan.zipFile(archive, header)
		default:
			header.Comment = api.OmittedFile + file.mark
			_, err = archive.CreateRaw(header)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(archive.Close(), buffered.Flush())
}

func sumOfFile(path string) (string, error) {
	hash := sha256.New()
	err := copyFile(hash, path)
	return hex.EncodeToString(hash.Sum(nil)), err
}
