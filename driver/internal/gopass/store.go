package gopass

// This file keeps built passes in graft's cache. The key of an entry (source.key) is cheap
// to work out, but leaves out the packages and files that the pass takes in. So an entry has
// a folder for each build, with the executable and a record of its inputs, and a build
// serves any copy of the pass for which all those have the same contents. An executable is
// never replaced, since another graft may be about to run it.
//
// A record is a list of words that are parted by zero bytes:
//
//	record = checksum input…
//	input  = anchor path listing digest fingerprint
//
// The first input is the executable itself.

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/internal/base/atomicfile"
)

// The files in the folder of a build.
const (
	executableName = "pass.exe"
	recordName     = "inputs"
)

const (
	// keptBuilds is how many builds stay in the cache, besides those that may be in use.
	keptBuilds = 20
	// useInterval is how stale the time of a build's folder may be, which tells its last use.
	useInterval = time.Hour
)

func encodeRecord(inputs []input) []byte {
	var words []string
	for _, in := range inputs {
		words = append(words, string(in.anchor), in.path, in.listing, in.digest, in.fingerprint)
	}
	body := strings.Join(words, "\x00")
	return []byte(cache.Digest(body) + "\x00" + body)
}

// decodeRecord returns nil for a record that is damaged.
func decodeRecord(data []byte) (inputs []input) {
	const wordsPerInput = 5
	checksum, body, _ := strings.Cut(string(data), "\x00")
	words := strings.Split(body, "\x00")
	if checksum != cache.Digest(body) || len(words)%wordsPerInput != 0 {
		return nil
	}
	for w := range slices.Chunk(words, wordsPerInput) {
		inputs = append(inputs, input{place: place{anchor(w[0]), w[1]}, listing: w[2], digest: w[3], fingerprint: w[4]})
	}
	return inputs
}

func executableIn(folder string) input {
	return input{place: place{atTop, filepath.Join(folder, executableName)}}
}

// record vouches for the executable in folder, unless an input has changed since it was observed.
func (s source) record(folder string, inputs []input) error {
	recorded := []input{s.observe(executableIn(folder))}
	for _, before := range inputs {
		now := s.observe(before)
		if now.digest != before.digest || before.fingerprint != "" && now.fingerprint != before.fingerprint {
			return nil
		}
		recorded = append(recorded, now)
	}
	// A power cut could otherwise lose the contents and keep the fingerprint.
	if f, err := os.Open(recorded[0].path); err == nil {
		_ = f.Sync() // where that fails there are no fingerprints
		_ = f.Close()
	}
	return atomicfile.Write(filepath.Join(folder, recordName), encodeRecord(recorded), 0o666)
}

// lookup returns a build in the entry that is whole and up to date, or nil.
func (s source) lookup(entry string) *Pass {
	builds, _ := os.ReadDir(entry) // there may be no such entry
	for _, build := range slices.Backward(builds) {
		folder := filepath.Join(entry, build.Name())
		if inputs := s.verify(folder); inputs != nil {
			markUsed(folder)
			return s.built(folder, inputs[1:])
		}
	}
	return nil
}

// verify returns the inputs that are recorded in folder, or nil if one of them has changed.
func (s source) verify(folder string) []input {
	data, _ := os.ReadFile(filepath.Join(folder, recordName)) // an unfinished build has none
	inputs := decodeRecord(data)
	if inputs == nil {
		return nil
	}
	inputs[0].place = executableIn(folder).place // the cache may have moved
	if _, err := exec.LookPath(inputs[0].path); err != nil {
		return nil
	}
	learned := false
	for i, in := range inputs {
		now := s.observe(in)
		if now.digest != in.digest {
			return nil
		}
		// The fingerprint of a file that moves with the pass differs for each copy.
		if now.fingerprint != in.fingerprint && (in.anchor == atTop || in.fingerprint == "") {
			inputs[i], learned = now, true
		}
	}
	if learned {
		_ = atomicfile.Write(filepath.Join(folder, recordName), encodeRecord(inputs), 0o666) // it only saves time
	}
	return inputs
}

func markUsed(folder string) {
	if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > useInterval {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // the cache may be read-only
	}
}

// trim removes the builds of all passes that have gone longest without use.
func trim(store string) {
	type build struct {
		folder string
		used   time.Time
	}
	var builds []build
	entries, _ := os.ReadDir(store) // what cannot be read or removed stays
	for _, entry := range entries {
		inside, _ := os.ReadDir(filepath.Join(store, entry.Name()))
		for _, folder := range inside {
			if info, err := folder.Info(); err == nil && info.IsDir() {
				builds = append(builds, build{filepath.Join(store, entry.Name(), folder.Name()), info.ModTime()})
			}
		}
	}
	slices.SortFunc(builds, func(a, b build) int { return b.used.Compare(a.used) })
	for _, b := range builds[min(keptBuilds, len(builds)):] {
		if time.Since(b.used) < 2*useInterval {
			continue
		}
		_ = os.RemoveAll(b.folder)
		entry := filepath.Dir(b.folder)
		if left, _ := os.ReadDir(entry); len(left) == 1 && left[0].Name() == lockName {
			_ = os.Remove(filepath.Join(entry, lockName))
			_ = os.Remove(entry)
		}
	}
}
