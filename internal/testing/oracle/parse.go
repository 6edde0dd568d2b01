package oracle

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// Parsed is what ocamlc makes of one source file.
type Parsed struct {
	Error string // its message, if it rejects the file
	Dump  []byte // under -dparsetree
	Tree  []byte // as given to a -ppx command: the first item is ocaml.ppx.context
}

// Parse runs ocamlc's parser on each file. Since start-up is most of ocamlc's
// time, one process takes as many files as it can.
func (o *OCaml) Parse(paths ...string) ([]Parsed, error) {
	results, accepted, err := o.dumps(paths)
	if err != nil {
		return nil, err
	}
	trees, err := o.trees(accepted)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Error == "" {
			results[i].Tree, trees = trees[0], trees[1:]
		}
	}
	return results, nil
}

// Reject returns ocamlc's message for each of the files that does not parse.
func (o *OCaml) Reject(paths ...string) (messages []string, err error) {
	results, _, err := o.dumps(paths)
	for _, result := range results {
		if result.Error != "" {
			messages = append(messages, result.Error)
		}
	}
	return messages, err
}

// dumps is Parse without the trees. It also lists the files that parse.
func (o *OCaml) dumps(paths []string) (results []Parsed, accepted []string, err error) {
	for len(results) < len(paths) {
		out, stopped, err := o.parseOnly(nil, "-dparsetree", paths[len(results):])
		if err != nil {
			return nil, nil, err
		}
		// A dump ends with an empty line, and has no other.
		for bytes.HasPrefix(out, []byte("[")) {
			end := bytes.Index(out, []byte("]\n\n")) + len("]\n\n")
			accepted = append(accepted, paths[len(results)])
			results, out = append(results, Parsed{Dump: out[:end]}), out[end:]
		}
		if stopped != (len(out) > 0) || !stopped && len(results) < len(paths) {
			return nil, nil, fmt.Errorf("unexpected output from ocamlc -dparsetree: %.200q", out)
		}
		if stopped {
			results = append(results, Parsed{Error: string(out)})
		}
	}
	return results, accepted, nil
}

// saveTree is a -ppx command that copies each tree to the first free number in
// the folder $TREES.
const saveTree = `save() { n=0; while [ -e "$TREES/$n" ]; do n=$((n+1)); done; tee "$TREES/$n" <"$1" >"$2"; }; save`

// trees returns the binary tree of each file, all of which must parse.
func (o *OCaml) trees(paths []string) (trees [][]byte, err error) {
	dir, err := os.MkdirTemp("", "graft-oracle")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// ocamlc checks more invariants after a rewriter than after parsing, so it may
	// stop early, but only once the tree at fault has been saved.
	for len(trees) < len(paths) {
		before := len(trees)
		out, _, err := o.parseOnly([]string{"TREES=" + dir}, "-ppx="+saveTree, paths[before:])
		if err != nil {
			return nil, err
		}
		for {
			tree, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(len(trees))))
			if err != nil {
				break
			}
			trees = append(trees, tree)
		}
		if len(trees) == before {
			return nil, fmt.Errorf("ocamlc gave no tree for %s: %s", paths[before], out)
		}
	}
	return trees, nil
}

// parseOnly returns ocamlc's output, and whether it stopped at an error.
func (o *OCaml) parseOnly(env []string, flag string, paths []string) (out []byte, stopped bool, err error) {
	flags := []string{"-stop-after", "parsing", "-nopervasives", "-w", "-a", "-alert", "-all", flag}
	cmd := o.Command("ocamlc.opt", slices.Concat(flags, paths)...)
	cmd.Env = append(cmd.Env, env...)
	out, err = cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 2 {
		return out, true, nil
	}
	return out, false, err
}
