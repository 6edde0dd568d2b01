package quote

import (
	"strings"

	"github.com/graft/graft/ast/scope"
)

// The names that every OCaml file starts with because Stdlib is open.
const (
	stdlibValues = `
! != && * ** *. + +. - -. / /. := < <= <> = == > >= @ @@ ^ ^^ __FILE__ __FUNCTION__ __LINE_OF__ __LINE__
__LOC_OF__ __LOC__ __MODULE__ __POS_OF__ __POS__ abs abs_float acos acosh asin asinh asr at_exit atan atan2
atanh bool_of_string bool_of_string_opt ceil char_of_int classify_float close_in close_in_noerr close_out
close_out_noerr compare copysign cos cosh decr do_at_exit do_domain_local_at_exit epsilon_float exit exp expm1
failwith float float_of_int float_of_string float_of_string_opt floor flush flush_all format_of_string frexp fst
hypot ignore in_channel_length incr infinity input input_binary_int input_byte input_char input_line input_value
int_of_char int_of_float int_of_string int_of_string_opt invalid_arg land ldexp lnot log log10 log1p lor lsl lsr
lxor max max_float max_int min min_float min_int mod mod_float modf nan neg_infinity not open_in open_in_bin
open_in_gen open_out open_out_bin open_out_gen out_channel_length output output_binary_int output_byte
output_bytes output_char output_string output_substring output_value pos_in pos_out pred prerr_bytes prerr_char
prerr_endline prerr_float prerr_int prerr_newline prerr_string print_bytes print_char print_endline print_float
print_int print_newline print_string raise raise_notrace read_float read_float_opt read_int read_int_opt
read_line really_input really_input_string ref seek_in seek_out set_binary_mode_in set_binary_mode_out sin sinh
snd sqrt stderr stdin stdout string_of_bool string_of_float string_of_format string_of_int succ tan tanh
truncate unsafe_really_input valid_float_lexem |> || ~+ ~+. ~- ~-.
`
	stdlibModules = `
Arg Array ArrayLabels Atomic Bigarray Bool Buffer Bytes BytesLabels Callback Char Complex Condition Digest
Domain Dynarray Effect Either Ephemeron Filename Float Format Fun Gc Hashtbl Iarray In_channel Int Int32 Int64
LargeFile Lazy Lexing List ListLabels Map Marshal MoreLabels Mutex Nativeint Obj Oo Option Out_channel Pair
Parsing Pqueue Printexc Printf Queue Random Repr Result Scanf Semaphore Seq Set Stack StdLabels String
StringLabels Sys Type Uchar Unit Weak
`
	stdlibConstructors = `
Ok Error Assert_failure Division_by_zero End_of_file Exit Failure Invalid_argument Match_failure Not_found
Out_of_memory Stack_overflow Sys_blocked_io Sys_error Undefined_recursive_module`
	stdlibTypes = `format format4 format6 fpclass in_channel open_flag out_channel ref result`
)

// inStdlib reports whether Stdlib defines name in the namespace.
func inStdlib(space scope.Namespace, name string) bool {
	var list string
	switch space {
	case scope.Value:
		list = stdlibValues
	case scope.Module:
		list = stdlibModules
	case scope.Constructor:
		list = stdlibConstructors
	case scope.Type:
		list = stdlibTypes
	}
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

// predefined returns where in Stdlib to find a type or a constructor that is
// built into the language. The module is empty if name is no such thing.
func predefined(name string) (module, inModule string) {
	switch name {
	case "array", "bool", "bytes", "char", "float", "int", "int32", "int64",
		"list", "nativeint", "option", "string", "unit":
		return strings.ToUpper(name[:1]) + name[1:], "t"
	case "lazy_t":
		return "Lazy", "t"
	case "exn":
		return "Printexc", "t"
	case "true", "false":
		return "Bool", name
	case "()":
		return "Unit", name
	case "[]", "::":
		return "List", name
	case "None", "Some":
		return "Option", name
	}
	return "", ""
}

// IsPredefined reports whether name is a type or a constructor that is built into
// the language.
func IsPredefined(name string) bool {
	module, _ := predefined(name)
	return module != ""
}
