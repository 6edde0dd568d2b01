type backend_type = Native | Bytecode | Other of string
type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

exception Break

external file_exists : string -> bool = "caml_sys_file_exists"
external is_directory : string -> bool = "caml_sys_is_directory"
external is_regular_file : string -> bool = "caml_sys_is_regular_file"
external remove : string -> unit = "caml_sys_remove"
external rename : string -> string -> unit = "caml_sys_rename"
external getenv : string -> string = "caml_sys_getenv"
external command : string -> int = "caml_sys_system_command"
external time : unit -> float = "caml_sys_time"
external chdir : string -> unit = "caml_sys_chdir"
external mkdir : string -> int -> unit = "caml_sys_mkdir"
external rmdir : string -> unit = "caml_sys_rmdir"
external getcwd : unit -> string = "caml_sys_getcwd"
external readdir : string -> string array = "caml_sys_read_directory"
external opaque_identity : 'a -> 'a = "%opaque"
external get_argv : unit -> string array = "caml_sys_argv"
external get_executable_name : unit -> string = "caml_sys_executable_name"
external get_config : unit -> string * int * bool = "caml_sys_get_config"

let argv = get_argv ()
let executable_name = get_executable_name ()
let getenv_opt name = try Some (getenv name) with Not_found -> None
let interactive = ref false
let os_type = match get_config () with name, _, _ -> name
let backend_type = Other "graft"
let unix = os_type = "Unix"
let win32 = os_type = "Win32"
let cygwin = false
let word_size = 64
let int_size = 63
let big_endian = false
let max_array_length = (1 lsl 54) - 1
let max_floatarray_length = max_array_length
let max_string_length = (8 * max_array_length) - 1
let ocaml_version = "5.3.0"
let ocaml_release = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version = false
let warnings = ref false
let enable_runtime_warnings on = warnings := on
let runtime_warnings_enabled () = !warnings
let runtime_variant () = ""
let poll_actions () = ()
let sigabrt = -1
let sigalrm = -2
let sigfpe = -3
let sighup = -4
let sigill = -5
let sigint = -6
let sigkill = -7
let sigpipe = -8
let sigquit = -9
let sigsegv = -10
let sigterm = -11
let sigusr1 = -12
let sigusr2 = -13
let sigchld = -14
let sigcont = -15
let sigstop = -16
let sigtstp = -17
let sigttin = -18
let sigttou = -19
let sigvtalrm = -20
let sigprof = -21
let sigbus = -22
let sigpoll = -23
let sigsys = -24
let sigtrap = -25
let sigurg = -26
let sigxcpu = -27
let sigxfsz = -28

module Immediate64 = struct
  module type Non_immediate = sig type t end
  module type Immediate = sig type t [@@immediate] end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) = struct
    type t [@@immediate64]
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    external as_own : 'a repr -> t repr = "%identity"

    let repr = as_own Immediate
  end
end
