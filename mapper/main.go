package mapper

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/internal/base/overwrite"
	"github.com/graft/graft/internal/host"
)

// Main runs p as a whole program, in the way of OCaml's Ast_mapper.run_main:
//
//	PROG [ARG…] IN OUT
//
// It reads a binary tree from IN, and writes one of the same version to OUT.
// The pass's errors stay in the tree, for the caller to report. For any other
// failure Main prints a message and exits with status 2.
func Main(p *Pass) {
	args := os.Args[1:]
	if len(args) < 2 {
		fmt.Fprintf(os.Stderr, "Usage: %s [ARG…] IN OUT\n\nThis is a pass, for graft -pass or ocamlc -ppx.\n\n%s",
			filepath.Base(os.Args[0]), p.Usage())
		os.Exit(2)
	}
	n := len(args) - 2
	if err := filter(p, args[:n], args[n], args[n+1]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(2)
	}
}

func filter(p *Pass, args []string, source, target string) error {
	instance, err := p.Start(args)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	input, version, err := codec.Decode(data)
	if err != nil {
		return fmt.Errorf("pass %s cannot read %s: %w", p.Name, source, err)
	}
	s := &Session{Version: version}
	input = s.Host().Detach(input)
	output, err := instance.Rewrite(input, s)
	if err == nil && output != input {
		_, err = host.Verify(p.Name, input, output)
	}
	if err != nil {
		output = host.EmbedErrors(input, p.diagnose(err, newContext(p, input, s).Loc))
	}
	data, err = codec.Encode(s.Host().Answer(output, version), version)
	if err != nil {
		return fmt.Errorf("pass %s: %w", p.Name, err)
	}
	var policy overwrite.Policy
	for _, path := range s.Host().FilesRead() {
		policy.Read(path, "a pass reads")
	}
	return policy.Write(target, data)
}
