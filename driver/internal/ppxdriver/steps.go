package ppxdriver

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/internal/base/cmdline"
	"github.com/graft/graft/mapper"
)

// A linkedPass is the pass of a library that is linked into the driver.
type linkedPass struct {
	*mapper.Pass
	args     []string
	declared *pflag.FlagSet // nil until a flag needs an owner
}

func (p *linkedPass) flags() *pflag.FlagSet {
	if p.declared == nil {
		p.declared = cmdline.NewFlagSet(p.Name)
		if p.Setup != nil {
			p.Setup(p.declared)
		}
	}
	return p.declared
}

// isCalled reports whether one of names is the pass's, with or without the ppx_ of its original.
func (p *linkedPass) isCalled(names ...string) bool {
	return slices.Contains(names, p.Name) || slices.Contains(names, "ppx_"+p.Name)
}

func (r *run) findPasses() (err error) {
	find := func(texts []string) (list []*linkedPass, _ error) {
		for _, text := range texts {
			name, args, _ := strings.Cut(text, " ")
			pass, err := r.config.Reader.Passes.Find(name)
			if err != nil {
				return nil, err
			}
			list = append(list, &linkedPass{Pass: pass, args: strings.Fields(args)})
		}
		return list, nil
	}
	r.early, err = find(r.Early)
	if err != nil {
		return err
	}
	r.late, err = find(r.Late)
	return err
}

// applied returns those of passes that -apply and -dont-apply leave.
func (r *run) applied(passes []*linkedPass) []*linkedPass {
	return slices.DeleteFunc(slices.Clone(passes), func(p *linkedPass) bool {
		return r.apply != nil && !p.isCalled(r.apply...) || p.isCalled(r.dontApply...)
	})
}

func (r *run) writePasses() error {
	var text strings.Builder
	for _, p := range r.applied(r.early) {
		text.WriteString(p.Name + "\n")
	}
	if r.Ppxlib {
		text.WriteString(ppxlibName + "\n")
	}
	for _, p := range r.applied(r.late) {
		text.WriteString(p.Name + "\n")
	}
	_, err := io.WriteString(r.config.Reader.Stdout, text.String())
	return err
}

// A treeStep is a step that cannot fail.
type treeStep func(*chain.Unit) *ast.File

func (treeStep) Name() string { return "ppx_graft" }

// Glue marks the step for [chain.IsGlue].
func (treeStep) Glue() {}

func (s treeStep) Rewrite(_ context.Context, u *chain.Unit) (*ast.File, error) { return s(u), nil }

// steps returns the whole chain for an input.
func (r *run) steps(j *files.Job) ([]pipeline.StepFlag, error) {
	users, err := r.usersSteps(j)
	if err != nil {
		return nil, err
	}
	early, err := start(r.applied(r.early))
	if err != nil {
		return nil, err
	}
	late, err := start(r.applied(r.late))
	if err != nil {
		return nil, err
	}
	if r.Ppxlib {
		before := []pipeline.StepFlag{{Ready: treeStep(r.prepareForPpxlib)}, {Ready: ppxlibStep{r}}}
		move := treeStep(func(u *chain.Unit) *ast.File { return moveToPlaces(u.Tree) })
		late = slices.Concat(before, late, []pipeline.StepFlag{{Ready: move}})
	}
	return slices.Concat([]pipeline.StepFlag{{Ready: treeStep(r.configure)}}, early, users, late), nil
}

func start(passes []*linkedPass) (steps []pipeline.StepFlag, _ error) {
	for _, p := range passes {
		step, err := chain.Linked(p.Pass, p.args...)
		if err != nil {
			return nil, err
		}
		steps = append(steps, pipeline.StepFlag{Ready: step})
	}
	return steps, nil
}

// usersSteps returns the steps that the user's flags add. A -pass that names the pass of
// a linked library adds none, and gives its arguments to that.
func (r *run) usersSteps(j *files.Job) (steps []pipeline.StepFlag, _ error) {
	linked := slices.Concat(r.early, r.late)
	for _, flag := range r.config.Steps {
		words, err := shellquote.Split(flag.Text)
		if flag.Kind != pipeline.PassStep || err != nil || len(words) == 0 { // the pipeline reports bad quotes
			steps = append(steps, flag)
			continue
		}
		if i := slices.IndexFunc(linked, func(p *linkedPass) bool { return p.Name == words[0] }); i >= 0 {
			linked[i].args = append(linked[i].args, words[1:]...)
			continue
		}
		if pipeline.IsPath(words[0]) && !filepath.IsAbs(words[0]) {
			words[0], err = r.findBesideSource(words[0], sourceName(j))
			if err != nil {
				return nil, err
			}
			flag.Text = shellquote.Join(words...)
		}
		steps = append(steps, flag)
	}
	return steps, nil
}

// sourceName returns the path of the source that j's input is, or was parsed from.
func sourceName(j *files.Job) string {
	if chain.IsSource(j.Input) {
		return j.Name
	}
	u, err := j.Parse()
	if err != nil {
		return j.Name // the pipeline will report it
	}
	return u.Tree.Name
}

// findBesideSource resolves the path of a pass. dune runs a driver at the root of the build
// context, while the user wrote the path in the dune file, which is in the source's folder or,
// with (include_subdirs …), in one above it. Merlin runs a driver in the folder of the dune
// file, where a pass that dune builds is not: that is in the same folder under _build.
func (r *run) findBesideSource(path, source string) (string, error) {
	folders := []string{filepath.Dir(source)}
	for last := folders[0]; filepath.Dir(last) != last; last = filepath.Dir(last) {
		folders = append(folders, filepath.Dir(last))
	}
	if twin := r.underBuild(); twin != "" {
		folders = append(folders, twin)
	}
	for _, folder := range folders {
		found := filepath.Join(folder, path)
		switch {
		case !files.Exists(found):
		case pipeline.IsPath(found):
			return found, nil
		default:
			return "./" + found, nil
		}
	}
	return "", fmt.Errorf("pass %s is not in the folder of %s\n"+
		"dune copies it there if the stanza lists it in (preprocessor_deps …)", path, source)
}

// underBuild returns the folder of the build context that stands for the current one, or "".
func (r *run) underBuild() string {
	build := r.buildContext()
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here) // as the driver's own path is
	}
	if err != nil || build == "" {
		return ""
	}
	relative, err := filepath.Rel(filepath.Dir(filepath.Dir(build)), here)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.Join(build, relative)
}
