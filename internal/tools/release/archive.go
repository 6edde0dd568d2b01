package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"
)

// An entry is a file in an archive.
type entry struct {
	name string
	mode int64
	data []byte
}

// binaryFolder is the folder that each binary archive unpacks to.
func (r *release) binaryFolder() string { return "graft-" + r.version }

func (r *release) binaryArchive(t target) string {
	return fmt.Sprintf("%s-%s-%s.tar.gz", r.binaryFolder(), t.os, t.arch)
}

func (r *release) sourceFolder() string  { return "ppx_graft-" + r.version }
func (r *release) sourceArchive() string { return r.sourceFolder() + ".tar.gz" }

func (r *release) writeBinaryArchive(t target) error {
	binary, err := r.build(t)
	if err != nil {
		return err
	}
	name := "graft"
	if t.os == "windows" {
		name += ".exe"
	}
	licences, err := notices()
	if err != nil {
		return err
	}
	entries := []entry{{name, 0o755, binary}, {"NOTICES", 0o644, licences}}
	return r.writeArchive(r.binaryArchive(t), r.binaryFolder(), entries)
}

// writeSourceArchive packs the folder opam, with the given text as its opam file.
func (r *release) writeSourceArchive(opam string) error {
	entries := []entry{{opamFile, 0o644, []byte(opam)}}
	err := fs.WalkDir(os.DirFS("."), "opam", func(name string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.Name() == "_build":
			return fs.SkipDir
		case file.IsDir() || name == opamFile:
			return nil
		}
		data, err := os.ReadFile(name)
		entries = append(entries, entry{name, 0o644, data})
		return err
	})
	if err != nil {
		return err
	}
	return r.writeArchive(r.sourceArchive(), r.sourceFolder(), entries)
}

// writeArchive packs the entries and the licence under folder. It records no owner and a
// fixed time, so the same files give the same checksum.
func (r *release) writeArchive(name, folder string, entries []entry) error {
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, e := range append(entries, entry{"LICENSE", 0o644, licence}) {
		header := &tar.Header{
			Name:    path.Join(folder, e.name),
			Mode:    e.mode,
			Size:    int64(len(e.data)),
			ModTime: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC),
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(e.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressor.Close()); err != nil {
		return err
	}
	return r.writeFile(name, packed.Bytes())
}
