package cli

import (
	"embed"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/catalog"
	"github.com/graft/graft/driver/internal/exit"
)

//go:embed completion
var completionScripts embed.FS

// choicesKey is the annotation in which a flag lists the words that it takes.
const choicesKey = "choices"

// A completer is the command "graft completion".
type completer struct {
	commands commandList
	passes   catalog.Passes
}

// run prints a shell's script, which calls "graft completion" back
// with the words of the line after --, the unfinished one last. It
// then prints a line for each offer, and none if the shell should offer files.
func (c completer) run(stdout io.Writer, shell string, words []string) error {
	script, err := completionScripts.ReadFile("completion/graft." + shell)
	if err != nil {
		return exit.Usagef("completion", "completion takes the name of a shell: bash, zsh or fish")
	}
	if len(words) == 0 {
		_, err = stdout.Write(script)
		return err
	}
	if shell == "bash" {
		words = joinAtEquals(words)
	}
	before, word := words[:len(words)-1], strings.TrimLeft(words[len(words)-1], `'"`)
	var text strings.Builder
	for _, o := range c.offers(before, word) {
		if !strings.HasPrefix(o.word, word) {
			continue
		}
		if shell == "bash" { // it replaces only what follows the sign
			o.word = o.word[strings.IndexByte(o.word, '=')+1:]
		}
		text.WriteString(strings.TrimSuffix(o.word+"\t"+o.summary, "\t") + "\n")
	}
	_, err = io.WriteString(stdout, text.String())
	return err
}

// joinAtEquals undoes how bash splits -flag=value into three words.
func joinAtEquals(words []string) (joined []string) {
	for i, word := range words {
		if i > 0 && (word == "=" || words[i-1] == "=") {
			joined[len(joined)-1] += word
		} else {
			joined = append(joined, word)
		}
	}
	return joined
}

// An offer is a word that may come next.
type offer struct{ word, summary string }

// offers lists the words of the kind that is being typed after before.
func (c completer) offers(before []string, word string) (list []offer) {
	cmd := c.commands.find("")
	if len(before) > 0 {
		cmd = c.commands.find(before[0])
	}
	flags := newOptions(nil).declare(cmd)
	var pending *pflag.Flag // whose value comes next
	for _, w := range before {
		switch f := flags.Lookup(strings.TrimLeft(w, "-")); {
		case pending != nil:
			pending = nil
		case w == "--":
			return nil
		case f != nil && w[0] == '-' && f.NoOptDefVal == "":
			pending = f
		}
	}
	name := strings.TrimLeft(word, "-")
	dashes := word[:len(word)-len(name)]
	name, _, hasValue := strings.Cut(name, "=")
	switch {
	case pending != nil:
		return c.valueOffers(pending, "")
	case dashes != "" && hasValue:
		return c.valueOffers(flags.Lookup(name), dashes+name+"=")
	case dashes != "":
		flags.VisitAll(func(f *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(f)
			list = append(list, offer{dashes + f.Name, usage})
		})
		return append(list, offer{dashes + "help", "describe the command"})
	case cmd.name == "passes":
		return c.passOffers("", false)
	case cmd.name == "completion":
		return []offer{{word: "bash"}, {word: "zsh"}, {word: "fish"}}
	case cmd.name == "help", len(before) == 0:
		for _, cmd := range c.commands[1:] {
			list = append(list, offer{cmd.name, cmd.summary})
		}
		matches := func(o offer) bool { return strings.HasPrefix(o.word, word) }
		if len(before) == 0 && slices.ContainsFunc(list, matches) {
			list = append(list, sourceOffers()...)
		}
	}
	return list
}

func (c completer) valueOffers(f *pflag.Flag, prefix string) (list []offer) {
	if f == nil {
		return nil
	}
	if f.Name == "pass" || f.Name == "lang" {
		return c.passOffers(prefix, f.Name == "lang")
	}
	for _, word := range f.Annotations[choicesKey] {
		list = append(list, offer{word: prefix + word})
	}
	return list
}

func (c completer) passOffers(prefix string, onlyLanguages bool) (list []offer) {
	for _, p := range c.passes {
		if p.Language != nil || !onlyLanguages {
			summary, _, _ := strings.Cut(p.Doc, "\n")
			list = append(list, offer{prefix + p.Name, summary})
		}
	}
	return list
}

// sourceOffers lists the OCaml files here, so that a command does not hide those
// that start as it does. A name that would need quoting is left to the shell.
func sourceOffers() (list []offer) {
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		name := entry.Name()
		isPlain := strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_.-") == ""
		if isPlain && (strings.HasSuffix(name, ".ml") || strings.HasSuffix(name, ".mli")) {
			list = append(list, offer{word: name})
		}
	}
	return list
}
