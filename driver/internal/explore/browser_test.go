package explore_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/graft/graft/driver"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/passes"
)

// asGraft is the variable that makes the test binary act as graft.
const asGraft = "EXPLORE_TEST_AS_GRAFT"

func TestMain(m *testing.M) {
	if os.Getenv(asGraft) != "" {
		driver.Main(passes.All()...)
	}
	os.Exit(m.Run())
}

// A browser is one tab of headless Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

// startBrowser fails the test if a page throws an exception.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(oracle.NeedTool(t, "chromium")), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	var mu sync.Mutex
	var thrown []string
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if e, ok := event.(*runtime.EventExceptionThrown); ok {
			mu.Lock()
			defer mu.Unlock()
			thrown = append(thrown, e.ExceptionDetails.Exception.Description)
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stop()
		cancel()
		mu.Lock()
		defer mu.Unlock()
		if len(thrown) > 0 {
			t.Errorf("pages threw:\n%s", strings.Join(thrown, "\n"))
		}
	})
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720)); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// open writes the files, runs graft explore, which must exit with status, and loads its page.
func (b browser) open(files map[string]string, status int, args ...string) {
	b.Helper()
	dir := b.TempDir()
	b.write(dir, files)
	b.graft(dir, status, append([]string{"explore", "-o", "page.html"}, args...)...)
	b.load(dir)
}

func (b browser) write(dir string, files map[string]string) {
	b.Helper()
	for name, text := range files {
		b.check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

// graft runs graft in dir, where it must exit with status.
func (b browser) graft(dir string, status int, args ...string) {
	b.Helper()
	self, err := os.Executable()
	b.check(err)
	graft := exec.Command(self, args...)
	graft.Dir, graft.Env = dir, append(os.Environ(), asGraft+"=1", "GRAFT="+self, "WHO=world")
	if output, err := graft.CombinedOutput(); graft.ProcessState.ExitCode() != status {
		b.Fatalf("graft: %v, want status %d\n%s", err, status, output)
	}
}

// load shows the page.html in dir.
func (b browser) load(dir string) {
	b.Helper()
	page := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "page.html"))}
	b.check(chromedp.Do(b.ctx, chromedp.Navigate(page.String())))
}

// narrow is the width of a phone's window.
const narrow = 390

// resize sets the width of the window until the test ends.
func (b browser) resize(width int64) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 720)))
	b.Cleanup(func() { b.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(1280, 720))) })
}

// isInSight checks that the start of the first match of a selector is on the screen, with nothing over it.
func (b browser) isInSight(selector string) {
	b.Helper()
	if !evaluate[bool](b, fmt.Sprintf(`(target => {
		const box = target?.getClientRects()[0];
		return !!box && target.contains(document.elementFromPoint(box.x + 2, box.y + box.height / 2));
	})(document.querySelector(%q))`, selector)) {
		b.Errorf("%s, which is %q, is out of sight", selector, b.text(selector))
	}
}

// fitsWindow checks that nothing but the panes of explore scrolls sideways or is cut off.
func (b browser) fitsWindow() {
	b.Helper()
	const script = `[...document.querySelectorAll("html, header, h2, pre, #steps, #errors")]
		.filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName + "#" + e.id).join(" ")`
	if wide := evaluate[string](b, script); wide != "" {
		b.Errorf("too wide for the window: %s", wide)
	}
}

func (b browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b browser, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	b.check(err)
	return value
}

// press types each of the keys.
func (b browser) press(keys ...string) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, chromedp.KeyEvent(strings.Join(keys, ""))))
}

// awaitFrame waits until the page has been painted. A pane whose size has changed replaces
// its rows in the next frame, and a click on a row that is replaced meanwhile is lost.
func (b browser) awaitFrame() {
	b.Helper()
	const script = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`
	b.check(chromedp.Do(b.ctx, chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise)))
}

// click puts the mouse on the first character of a text in the first match of a selector that has it.
func (b browser) click(selector, text string) {
	b.Helper()
	b.awaitFrame()
	at := evaluate[[2]float64](b, fmt.Sprintf(`((selector, text) => {
		const holder = [...document.querySelectorAll(selector)].find(e => e.textContent.includes(text));
		const nodes = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT), range = new Range();
		let offset = holder.textContent.indexOf(text);
		while (offset >= nodes.nextNode().length) offset -= nodes.currentNode.length;
		range.setStart(nodes.currentNode, offset);
		range.setEnd(nodes.currentNode, offset + 1);
		holder.closest(".list")?.scrollTo({ left: range.getBoundingClientRect().x - holder.getBoundingClientRect().x - 200 });
		const box = range.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s, %s)`, strconv.Quote(selector), strconv.Quote(text)))
	b.check(chromedp.Do(b.ctx, chromedp.MouseClickXY(at[0], at[1])))
}

// text joins the texts of the matches of a selector.
func (b browser) text(selector string) string {
	b.Helper()
	return evaluate[string](b,
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent).join("")`, selector))
}

func (b browser) is(selector, want string) {
	b.Helper()
	if got := b.text(selector); got != want {
		b.Errorf("%s is %q, want %q", selector, got, want)
	}
}

func (b browser) has(selector, want string) {
	b.Helper()
	if got := b.text(selector); !strings.Contains(got, want) {
		b.Errorf("%s is %q, without %q", selector, got, want)
	}
}

// selected checks the selection's Go type, and its text in the source.
func (b browser) selected(goType, text string) {
	b.Helper()
	b.is("#node h3", goType)
	b.is("#source .chosen", text)
}
