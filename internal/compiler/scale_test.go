package compiler_test

import (
	"flag"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/program"
)

var length = flag.Int("length", 1600, "the length of generated shapes; the limit is 100000")

// repeat joins n copies of text, in which # stands for the copy's number and @ for the next one.
func repeat(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i)), "@", strconv.Itoa(i+1)))
	}
	return b.String()
}

// A shape is a program in which «text» is repeated n times, and N stands for n. It
// prints the sum of the numbers below n. § is a real @.
var shapes = map[string]string{
	"constant list":      `let () = show (sum [«#;»])`,
	"computed list":      `let z = hide 0 let () = show (sum [«z + #;»])`,
	"list of calls":      `let () = show (sum [«keep #;»])`,
	"constant array":     `let () = show (Array.fold_left (+) 0 [|«#;»|])`,
	"computed array":     `let () = show (Array.fold_left (+) 0 [|«keep #;»|])`,
	"float array":        `let z = hide 0. let () = show (truncate (Array.fold_left (+.) 0. [|«z +. #.;»|]))`,
	"array of blocks":    `let z = hide 0 let () = show (Array.fold_left (fun s (a, b) -> s + a + b) 0 [|«(z, #);»|])`,
	"record":             `type t = {«mutable f# : int;»} let r = hide {«f# = keep #;»} let () = show (0 «+ r.f#»)`,
	"sequence":           `let r = hide (ref 0) let () = «r := !r + #;» show !r`,
	"local reference":    `let f c = let r = ref 0 in «if c >= 0 then r := !r + #;» !r let () = show (f (hide 0))`,
	"many references":    `let f c = let r0 = ref 0 in «let r@ = ref !r# in if keep c then r@ := !r@ + #;» !rN let () = show (f (hide true))`,
	"assigned cases":     `let f x = «let r# = ref 0 in » (match x with «| # -> r# := keep # » | _ -> ()); 0 «+ !r#» let () = each f`,
	"handlers":           `let r = ref 0 let () = «(try r := !r + keep # with Exit -> ());» show !r`,
	"loops":              `let r = ref 0 let () = «for _ = 1 to keep 1 do r := !r + # done;» show !r`,
	"let chain":          `let f x0 = «let x@ = x# + keep # in » xN let () = show (f (hide 0))`,
	"else if":            `let f x = «if x = # then keep # else » 0 let () = each f`,
	"or chain":           `let f x = «x = # || » false let () = each (fun i -> if f i then i else 0)`,
	"integer cases":      `let f = function «| # -> keep # » | _ -> 0 let () = each f`,
	"sparse cases":       `let f = function «| #000 -> # » | _ -> 0 let () = each (fun i -> f (1000 * i))`,
	"guarded cases":      `let f = function «| x when x = # -> # » | _ -> 0 let () = each f`,
	"string cases":       `let f = function «| "#" -> # » | _ -> 0 let () = each (fun i -> f (string_of_int i))`,
	"pair cases":         `let f = function «| #, @ -> # » | _ -> 0 let () = each (fun i -> f (i, i + 1))`,
	"crossed cases":      `let f = function «| #, -1, _ -> # | _, #, 0 -> 0 » | _ -> 0 let () = each (fun i -> f (i, -1, 1))`,
	"constructors":       `type t = «| C#» let f = function «| C# -> # » let () = show (sum (List.map f [«C#;»]))`,
	"equal constructors": `type t = «| C#» let f a b = match a, b with «| C#, C# -> # » | _ -> 0 let () = show (sum (List.map (fun c -> f c c) [«C#;»]))`,
	"tags":               "let f = function «| `C# -> # » let () = show (sum (List.map f [«`C#;»]))",
	"tags as results":    "let f = function «| # -> `C# # » | _ -> `X let g = function «| `C# n -> n » | _ -> 0 let () = each (fun i -> g (f i))",
	"declared tags":      "type t = [ «| `C# of int» ] let f : t -> t = function «| `C# n -> `C# (n + #) » let g (x : t) = match x with «| `C# n » -> n let () = show (sum (List.map (fun x -> g (f x)) [«`C# 0;»]))",
	"equal tags":         "type t = [ «| `C#» ] let f (a : t) (b : t) = match a, b with «| `C#, `C# -> # » | _ -> 0 let () = show (sum (List.map (fun c -> f c c) [«`C#;»]))",
	"aliased tags":       "let f = function (`X «| `C# ») as x -> x let g = function «| `C# -> # » | `X -> 0 let () = show (sum (List.map (fun x -> g (f x)) [«`C#;»]))",
	"exceptions":         `«exception E# » let f = function «| E# -> # » | _ -> 0 let all = [|«E#;»|] let () = each (fun i -> f all.(i))`,
	"values":             `let x0 = hide 0 «let x@ = x# + # » let () = show xN`,
	"statements":         `let r = ref 0 «let () = r := !r + keep # » let () = show !r`,
	"functions":          `let f0 x = x «let f@ x = f# (x + #) » let () = show (fN (hide 0))`,
	"kept functions":     `let () = show (Array.fold_left (fun s f -> s + f ()) 0 [|«(fun () -> #); (fun () -> 1); (fun () -> -1);»|])`,
	"nested calls":       `let f0 x = x «let f@ x = # + f# x » let () = show (fN (hide 0))`,
	"recursive group":    `let rec «f# x = if x < 0 then f0 0 else f@ (x + #) and » fN x = x let () = show (f0 (hide 0))`,
	"closures":           `let f z = let f0 x = x in «let f@ = hide (fun x -> f# (x + z + #)) in » fN 0 let () = show (f (hide 0))`,
	"modules":            `module M0 = struct let x = hide 0 end «module M@ = struct let x = M#.x + # end » let () = show MN.x`,
	"functor chain":      `module F (X : sig val x : int val i : int end) = struct let x = X.x + X.i let i = X.i + 1 end module M0 = struct let x = hide 0 let i = 0 end «module M@ = F (M#) » let () = show MN.x`,
	"live variables":     `let f () = «let x# = keep # in » let s = 0 in «let s = keep (s + x#) in » s let () = show (hide f ())`,
	"live blocks":        `let f () = «let x# = keep (ref #) in » let s = 0 in «let s = keep (s + !x#) in » s let () = show (hide f ())`,
	"live floats":        `let f z = «let x# = z +. #. in » ignore (keep 0); let s = 0. in «let s = s +. x# in » s let () = show (truncate (hide f 0.))`,
	"live in branches":   `let f c = «let x# = if c then keep # else 0 in » let s = 0 in «let s = if c then s + x# else s in » s let () = show (hide f true)`,
	"captured":           `let f () = «let x# = keep # in » hide (fun s -> «let s = s + x# in » s) let () = show (hide f () 0)`,
}

const shapePrelude = `
let hide = Sys.opaque_identity
let[@inline never] keep x = hide x
let sum = List.fold_left (+) 0
let show = print_int
let each f = show (sum (List.init N (fun i -> if i mod 97 = 0 || i = N - 1 then f i else i)))
`

func expandShape(shape string, n int) source {
	var b strings.Builder
	for part := range strings.SplitSeq(strings.ReplaceAll(shapePrelude+shape, "N", strconv.Itoa(n)), "»") {
		once, repeated, _ := strings.Cut(part, "«")
		b.WriteString(once + repeat(n, repeated+"\n"))
	}
	return source{"shape.ml", strings.ReplaceAll(b.String(), "§", "@")}
}

// allocated returns how many bytes f allocates. Nothing else may be running.
func allocated(f func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestLongShapes(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, m mode) {
				m.options.Verify = false // its cost is not the compiler's
				var p *program.Program
				n := *length
				short := expandShape(shape, *length/4)
				long := expandShape(shape, *length)
				base := allocated(func() { m.mustCompile(t, short) })
				cost := allocated(func() { p = m.mustCompile(t, long) })
				t.Logf("%.0f bytes for each element, %d of code", cost/float64(n), len(p.Code)/n)
				if cost > 6*base {
					t.Errorf("four times the length allocates %.1f times as much", cost/base)
				}
				expect(t, "the sum", outcome{Stdout: fmt.Sprint(n * (n - 1) / 2)}, run(t, p, heap.Options{}))
			})
		})
	}
}

// Each step of these programs doubles what inlining or expanding everything would make.
var doublings = map[string]string{
	"calls":              `let f0 x = keep x «let f@ x = f# (f# x) » let () = if hide false then show (fN 0)`,
	"forced inlining":    `let f0 x = keep x «let[§inline always] f@ x = f# (f# x) » let () = if hide false then show (fN 0)`,
	"higher order":       `let twice f x = f (f x) let f0 x = keep x + 1 «let f@ = twice f# » let () = if hide false then show (fN 0)`,
	"passed on":          `let f0 g x = g x + 0 «let f@ g x = f# (fun y -> g (g y)) (f# g x) » let () = if hide false then show (fN succ 0)`,
	"specialized":        `let rec f0 g n = if n = 0 then 0 else g (f0 g (n - 1)) «let rec f@ g n = if n = 0 then f# g 1 + f# (fun x -> g x + 1) 2 else f@ g (n - 1) » let () = if hide false then show (fN succ 3)`,
	"self application":   `type t = W of (t -> int) let f (W g as w) = g w + g w let () = if hide false then show (f (W f))`,
	"forced recursion":   `let[§inline] rec f n = if n < 2 then n else f (n - 1) + f (n - 2) let () = assert (f (hide 10) = 55)`,
	"forced mutual":      `let[§inline] rec f n = if n < 2 then n else g (n - 1) + g (n - 2) and[§inline] g n = f n + f 0 let () = assert (f (hide 10) = 55)`,
	"forced pair":        `let[§inline] rec f (n, a) = if n < 2 then a else f (n - 1, a) + f (n - 2, a) let () = assert (f (hide (9, 1)) = 55)`,
	"forced calls":       `let rec f n = if n < 2 then n else (f [§inlined]) (n - 1) + (f [§inlined]) (n - 2) let () = assert ((f [§inlined]) (hide 10) = 55)`,
	"forced in functor":  `module F (X : sig val g : int -> int end) = struct let[§inline] g x = X.g (X.g x) end module M0 = struct let g = keep end «module M@ = F (M#) » let () = if hide false then show (MN.g 0)`,
	"forced modules":     `module rec M : sig val f : int -> int end = struct let[§inline] f n = if n < 2 then n else M.f (n - 1) + M.f (n - 2) end let () = assert (M.f (hide 10) = 55)`,
	"forced on itself":   `type t = W of (t -> int) let[§inline] f (W g as w) = g w + g w let () = if hide false then show (f (W f))`,
	"widely on itself":   `type t = W of (t -> int) let[§inline] f (W g as w) = 0 «+ g w» let () = if hide false then show (f (W f))`,
	"tiny on itself":     `type t = W of (t -> t) [§§unboxed] let f (W g as w) = ignore (g w); g w let () = if hide false then ignore (f (W f))`,
	"forced closures":    `type t = W of (t -> int) let[§inline] f (W g as w) = keep (fun () -> g w) () + keep (fun () -> g w) () let () = if hide false then show (f (W f))`,
	"shared constants":   `type t = L | B of t * t let x0 = L «let x@ = B (x#, x#) » let () = ignore (hide xN)`,
	"columns":            `let f = function «| (#, _, _) | (_, #, _) when keep true -> # | (_, _, #) -> @ » | _ -> 0 let () = ignore (f (hide (1, 2, 3)))`,
	"bound alternatives": `let f = function [«((x#, 0) | (_, x#));»] when x3 > 0 -> 0 «+ x#» | _ -> -1 let () = assert (f (hide [«(if # mod 3 = 0 then (2, 0) else (5, 2));»]) = 2 * N && f (hide [«(0, 0);»]) = -1)`,
	"alternatives":       `let f = function [«(0 | @);»] -> 1 | _ -> 0 let () = ignore (f (hide []))`,
}

func TestDoublingStaysBounded(t *testing.T) {
	for name, shape := range doublings {
		t.Run(name, func(t *testing.T) {
			s := expandShape(shape, 40)
			cost := allocated(func() { expect(t, "the run", outcome{}, run(t, mode{}.mustCompile(t, s), plain)) })
			if cost > 1e9 {
				t.Errorf("compiling allocates %.0f MB", cost/1e6)
			}
		})
	}
}

func TestFunctorExpansionIsLimited(t *testing.T) {
	for name, body := range map[string]string{"small": "let x = X.x + 1", "large": "let x = X.x " + repeat(500, "let x = keep x + # ")} {
		s := expandShape(`module type S = sig val x : int end module F0 (X : S) : S = struct `+body+` end
			«module F@ (X : S) : S = F# (F# (X)) » module M = FN (struct let x = 0 end)`, 60)
		var err error
		if cost := allocated(func() { _, err = modes()[0].compile(s) }); err == nil || !strings.Contains(err.Error(), "limit") || cost > 1e9 {
			t.Errorf("a %s functor: %v, after %.0f MB", name, err, cost/1e6)
		}
	}
}
