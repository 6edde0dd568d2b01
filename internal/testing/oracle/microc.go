package oracle

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// BuildC compiles a C program with gcc -O0 -fwrapv into the executable at path.
func BuildC(source, path string) error {
	if err := os.WriteFile(path+".c", []byte(source), 0o666); err != nil {
		return err
	}
	if out, err := exec.Command("gcc", "-O0", "-fwrapv", "-fno-builtin", "-w", "-o", path, path+".c").CombinedOutput(); err != nil {
		return fmt.Errorf("gcc: %w\n%s", err, out)
	}
	return nil
}

// MicroCAsC translates a micro-C program whose statements are all C's, except for print
// and println. It shares no code with the pass, so that it can check it.
func MicroCAsC(source string) string {
	source = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`).ReplaceAllString(source, "")
	source = regexp.MustCompile(`\bprint\b([^;]*);`).ReplaceAllString(source, `printf("%d ", $1);`)
	var prototypes string
	var args []string
	for _, m := range regexp.MustCompile(`(?m)^(\w+ +(\w+) *\((.*)\))\s*\{`).FindAllStringSubmatch(source, -1) {
		prototypes += m[1] + ";\n"
		for i := 0; m[2] == "main" && i < strings.Count(strings.ToLower(m[3]), "int "); i++ {
			args = append(args, fmt.Sprintf("atoi(argv[%d])", i+1))
		}
	}
	const text = `int printf(const char *, ...), atoi(const char *);
#define Int int
#define true 1
#define false 0
#define println printf("\n")
#define main micro_main
%s%s
#undef main
int main(int argc, char **argv) { micro_main(%s); return 0; }
`
	return fmt.Sprintf(text, prototypes, source, strings.Join(args, ", "))
}
